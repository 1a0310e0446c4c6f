import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.*;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table as one statement sees it. Spark itself works out the rows that MERGE, UPDATE and DELETE leave. */
class DeltaTable implements SupportsRead, SupportsWrite, SupportsRowLevelOperations, TruncatableTable {
    private final Identifier name;
    private final Snapshot seen;
    private final BiConsumer<String, UnaryOperator<Snapshot>> commit;

    DeltaTable(Identifier name, Snapshot seen, BiConsumer<String, UnaryOperator<Snapshot>> commit) {
        this.name = name;
        this.seen = seen;
        this.commit = commit;
    }

    @Override
    public String name() {
        return name.toString();
    }

    @Override
    public StructType schema() {
        return seen.schema();
    }

    @Override
    public Transform[] partitioning() {
        return seen.layout();
    }

    @Override
    public Map<String, String> properties() {
        var properties = new HashMap<>(seen.properties());
        properties.put("provider", "delta");
        return properties;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ, TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return () -> new RowReader(seen.schema(), seen.rows());
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        return new SupportsTruncate() {
            @Override
            public Write build() {
                return new RowWriter(schema(), DeltaTable.this::append);
            }

            @Override
            public WriteBuilder truncate() {
                return rewriter("WRITE");
            }
        };
    }

    @Override
    public RowLevelOperationBuilder newRowLevelOperationBuilder(RowLevelOperationInfo info) {
        return () -> new RowLevelOperation() {
            @Override
            public Command command() {
                return info.command();
            }

            @Override
            public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
                return DeltaTable.this.newScanBuilder(options);
            }

            @Override
            public WriteBuilder newWriteBuilder(LogicalWriteInfo unused) {
                return rewriter(info.command().name());
            }
        };
    }

    @Override
    public boolean truncateTable() {
        rewrite("TRUNCATE", List.of());
        return true;
    }

    public CustomTaskMetric[] reportDriverMetrics() {
        return new CustomTaskMetric[0];
    }

    private WriteBuilder rewriter(String operation) {
        return new WriteBuilder() {
            @Override
            public Write build() {
                return new RowWriter(schema(), rows -> rewrite(operation, rows));
            }
        };
    }

    /** Appends never conflict with each other. One of no rows makes no version. */
    private void append(List<InternalRow> rows) {
        if (rows.isEmpty()) return;
        commit.accept("WRITE", latest -> {
            refuseIf(!latest.schema().equals(seen.schema()), "DELTA_METADATA_CHANGED");
            return latest.holding(Stream.concat(latest.rows().stream(), rows.stream()).toList());
        });
    }

    private void rewrite(String operation, List<InternalRow> rows) {
        commit.accept(operation, latest -> {
            refuseIf(latest != seen, "DELTA_CONCURRENT_APPEND");
            return latest.holding(rows);
        });
    }

    private void refuseIf(boolean conflict, String error) {
        if (conflict) throw new IllegalStateException("[" + error + "] Another statement changed " + name + ".");
    }

    /** A table being created or replaced. Readers see the old one until it is whole. */
    static final class Staged extends DeltaTable implements StagedTable {
        private final DeltaLog draft;
        private final Consumer<Snapshot> publish;

        Staged(Identifier name, Snapshot empty, Consumer<Snapshot> publish) {
            this(name, DeltaLog.replaced(null, empty), publish);
        }

        private Staged(Identifier name, DeltaLog draft, Consumer<Snapshot> publish) {
            super(name, draft.latest(), draft::commit);
            this.draft = draft;
            this.publish = publish;
        }

        @Override
        public void commitStagedChanges() {
            publish.accept(draft.latest());
        }

        @Override
        public void abortStagedChanges() {}
    }
}
