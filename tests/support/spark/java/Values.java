import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.Row;
import scala.jdk.javaapi.CollectionConverters;

/** Spark's values as JSON can carry them without loss. client.py reads them back by their types. */
final class Values {
    static Object plain(Object value) {
        if (value == null || value instanceof Boolean) return value;
        if (value instanceof Row row) return plain(row.toSeq());
        if (value instanceof scala.Tuple2<?, ?> entry) return java.util.Arrays.asList(plain(entry._1()), plain(entry._2()));
        if (value instanceof scala.collection.Iterable<?> items) return all(items);
        if (value instanceof BigDecimal number) return number.toPlainString();
        if (value instanceof byte[] bytes) return HexFormat.of().formatHex(bytes);
        return value.toString();
    }

    private static List<Object> all(scala.collection.Iterable<?> items) {
        return CollectionConverters.asJavaCollection(items).stream().map(Values::plain).toList();
    }
}
