import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;

/**
 * Runs one SQL statement per HTTP request, on loopback, and ends when its standard input closes.
 * Spark Connect would analyse each statement three times, and analysis is most of what small tables cost.
 */
public final class Server {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final long STACK_BYTES = 64L << 20;

    public static void main(String[] arguments) throws IOException {
        var spark = (SparkSession) org.apache.spark.sql.SparkSession.builder().getOrCreate();
        spark.sparkContext().setLogLevel("OFF");
        var sessions = new Sessions(spark);
        // Only those who were told the path can run SQL.
        String path = "/" + UUID.randomUUID();
        HttpServer http = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        http.createContext(path, exchange -> serve(exchange, sessions));
        http.setExecutor(Executors.newCachedThreadPool(task -> new Thread(null, task, "statement", STACK_BYTES)));
        http.start();
        System.out.println("http://127.0.0.1:" + http.getAddress().getPort() + path);
        System.in.read();
        Runtime.getRuntime().halt(0);
    }

    private static void serve(HttpExchange exchange, Sessions sessions) throws IOException {
        try (exchange) {
            byte[] body;
            try {
                body = JSON.writeValueAsBytes(answer(JSON.readTree(exchange.getRequestBody()), sessions));
            } catch (Throwable failure) {
                body = JSON.writeValueAsBytes(Map.of("error", failure.toString()));
            }
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private static Object answer(JsonNode request, Sessions sessions) {
        String id = request.get("session").asText();
        if (!request.has("sql")) {
            sessions.close(id);
            return Map.of();
        }
        SparkSession session = sessions.open(id, request.get("schema").asText());
        org.apache.spark.sql.SparkSession.setActiveSession(session);
        Dataset<Row> result = session.sql(request.get("sql").asText());
        return Map.of(
                "schema", result.schema().json(),
                "rows", result.collectAsList().stream().map(Values::plain).toList());
    }
}
