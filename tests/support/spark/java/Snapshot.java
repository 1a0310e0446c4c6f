import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/** One version of a table. */
record Snapshot(StructType schema, Transform[] layout, Map<String, String> properties, List<InternalRow> rows) {
    Snapshot holding(List<InternalRow> others) {
        return new Snapshot(schema, layout, properties, others);
    }

    /** Columns can be added at the end and commented, and properties set. Anything else is refused. */
    Snapshot altered(TableChange... changes) {
        var newProperties = new HashMap<>(properties);
        for (TableChange change : changes) {
            boolean appends = change instanceof TableChange.AddColumn add
                    && add.position() == null && add.fieldNames().length == 1;
            if (change instanceof TableChange.SetProperty set) {
                newProperties.put(set.property(), set.value());
            } else if (!appends && !(change instanceof TableChange.UpdateColumnComment)) {
                throw new UnsupportedOperationException("The stand-in cannot " + change);
            }
        }
        StructType wider = CatalogV2Util.applySchemaChanges(
                schema, CollectionConverters.asScala(List.of(changes)).toSeq(), Option.empty(), "ALTER TABLE");
        var nulls = new GenericInternalRow(wider.size() - schema.size());
        UnsafeProjection pack = UnsafeProjection.create(wider);
        var padded = rows.stream().<InternalRow>map(row -> pack.apply(new JoinedRow(row, nulls)).copy()).toList();
        var altered = new Snapshot(wider, layout, newProperties, padded);
        DeltaLimits.check(altered);
        return altered;
    }
}
