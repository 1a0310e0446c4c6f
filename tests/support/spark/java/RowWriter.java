import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.connector.write.*;
import org.apache.spark.sql.types.StructType;

/** Gathers the rows that a statement writes, and passes them on only if all of it succeeds. */
record RowWriter(StructType schema, Consumer<List<InternalRow>> whenWhole) implements Write, BatchWrite {
    private record Written(List<InternalRow> rows) implements WriterCommitMessage {}

    @Override
    public BatchWrite toBatch() {
        return this;
    }

    @Override
    public boolean useCommitCoordinator() {
        return false;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        StructType columns = schema;
        return (partition, task) -> new Task(UnsafeProjection.create(columns), columns, new ArrayList<>());
    }

    @Override
    public void commit(WriterCommitMessage[] tasks) {
        whenWhole.accept(Arrays.stream(tasks).flatMap(task -> ((Written) task).rows().stream()).toList());
    }

    @Override
    public void abort(WriterCommitMessage[] tasks) {}

    private record Task(UnsafeProjection pack, StructType columns, List<InternalRow> rows) implements DataWriter<InternalRow> {
        @Override
        public void write(InternalRow row) {
            int width = columns.size();
            // Spark 4.0 hands over a rewritten row with the code of its operation still in front.
            if (org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("4.0.") && row.numFields() == width + 1) {
                Object[] values = new Object[width];
                for (int i = 0; i < width; i++) values[i] = row.get(i + 1, columns.apply(i).dataType());
                row = new GenericInternalRow(values);
            }
            if (row.numFields() != width) throw new IllegalStateException("A written row is not as wide as its table.");
            rows.add(pack.apply(row).copy());
        }

        @Override
        public WriterCommitMessage commit() {
            return new Written(rows);
        }

        @Override
        public void abort() {}

        @Override
        public void close() {}
    }
}
