import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A table's commits, and what it holds after the last one. */
final class DeltaLog {
    record Commit(long version, Instant at, String operation) {}

    private final List<Commit> newestFirst = new ArrayList<>();
    private Snapshot latest;

    /** As in Delta, a replaced table keeps its history. */
    static DeltaLog replaced(DeltaLog old, Snapshot content) {
        DeltaLog log = old == null ? new DeltaLog() : old;
        log.commit("CREATE OR REPLACE TABLE", unused -> content);
        return log;
    }

    synchronized Snapshot latest() {
        return latest;
    }

    synchronized List<Commit> history() {
        return List.copyOf(newestFirst);
    }

    synchronized void commit(String operation, UnaryOperator<Snapshot> change) {
        latest = change.apply(latest);
        newestFirst.add(0, new Commit(newestFirst.size(), Instant.now(), operation));
    }
}
