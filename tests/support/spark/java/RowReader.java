import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.*;
import org.apache.spark.sql.types.StructType;

/** Hands Spark a table's rows, as one partition. */
record RowReader(StructType readSchema, List<InternalRow> rows) implements Scan, Batch {
    private record Partition(List<InternalRow> rows) implements InputPartition {}

    @Override
    public String description() {
        return rows.size() + " rows in memory";
    }

    @Override
    public Batch toBatch() {
        return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
        return new InputPartition[] {new Partition(rows)};
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
        return partition -> new Cursor(((Partition) partition).rows().iterator());
    }

    // Spark hashes and compares plans all the time, which must not mean reading every row.
    @Override
    public boolean equals(Object other) {
        return other instanceof RowReader reader && reader.rows == rows && reader.readSchema.equals(readSchema);
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(rows);
    }

    @Override
    public String toString() {
        return description();
    }

    private static final class Cursor implements PartitionReader<InternalRow> {
        private final Iterator<InternalRow> remaining;
        private InternalRow current;

        Cursor(Iterator<InternalRow> remaining) {
            this.remaining = remaining;
        }

        @Override
        public boolean next() {
            current = remaining.hasNext() ? remaining.next() : null;
            return current != null;
        }

        @Override
        public InternalRow get() {
            return current;
        }

        @Override
        public void close() {}
    }
}
