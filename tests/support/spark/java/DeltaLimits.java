import java.util.regex.Pattern;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;

/** Refuses tables that Spark would make and Delta would not. */
final class DeltaLimits {
    private static final Pattern NEEDS_COLUMN_MAPPING = Pattern.compile("[ ,;{}()\n\t=]");
    private static final Pattern CLUSTERS = Pattern.compile(
            "date|timestamp|timestamp_ntz|string|integer|long|short|byte|float|double|decimal.*");
    private static final int MOST_CLUSTERING_COLUMNS = 4;
    private static final int COLUMNS_WITH_STATISTICS = 32;

    static void check(Snapshot table) {
        boolean mapped = !table.properties().getOrDefault("delta.columnMapping.mode", "none").equals("none");
        for (StructField column : table.schema().fields()) {
            require(mapped || !NEEDS_COLUMN_MAPPING.matcher(column.name()).find(),
                    "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES", column.name());
            require(!column.dataType().existsRecursively(type -> type instanceof NullType),
                    "DELTA_CANNOT_STORE_VOID", column.name());
        }
        for (Transform layout : table.layout()) {
            if (layout.name().equals("cluster_by")) checkClustering(table, layout.references());
        }
    }

    private static void checkClustering(Snapshot table, NamedReference[] columns) {
        require(columns.length <= MOST_CLUSTERING_COLUMNS, "DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS", columns.length);
        for (NamedReference column : columns) {
            int place = table.schema().fieldIndex(column.fieldNames()[0]);
            DataType type = table.schema().fields()[place].dataType();
            require(place < COLUMNS_WITH_STATISTICS || table.properties().containsKey("delta.dataSkippingStatsColumns"),
                    "DELTA_CLUSTERING_COLUMN_MISSING_STATS", column);
            require(CLUSTERS.matcher(type.typeName()).matches(), "DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED", column);
        }
    }

    private static void require(boolean holds, String error, Object subject) {
        if (!holds) throw new IllegalArgumentException("[" + error + "] " + subject);
    }
}
