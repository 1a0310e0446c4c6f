import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.spark.sql.classic.SparkSession;

/** One Spark session per connection, so that temporary views are private. They are slow to make, and so reused. */
final class Sessions {
    private final SparkSession first;
    private final Map<String, SparkSession> open = new ConcurrentHashMap<>();
    private final Map<SparkSession, Object> firstSettings = new ConcurrentHashMap<>();
    private final Deque<SparkSession> idle = new ConcurrentLinkedDeque<>();

    Sessions(SparkSession first) {
        this.first = first;
    }

    SparkSession open(String id, String schema) {
        SparkSession session = open.computeIfAbsent(id, unused -> take());
        var catalog = session.sessionState().catalog();
        catalog.setCurrentDatabase(catalog.databaseExists(schema) ? schema : "default");
        return session;
    }

    void close(String id) {
        SparkSession session = open.remove(id);
        if (session != null && session.conf().getAll().equals(firstSettings.get(session))) {
            session.sessionState().catalog().clearTempTables();
            idle.push(session);
        }
    }

    private SparkSession take() {
        SparkSession session = idle.poll();
        if (session == null) {
            session = first.newSession();
            firstSettings.put(session, session.conf().getAll());
        }
        return session;
    }
}
