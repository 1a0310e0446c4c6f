import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.connector.catalog.*;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Keeps `using delta` tables in memory, since Delta's jars are not on PyPI. Spark keeps the schemas and views. */
public final class DeltaCatalog extends DelegatingCatalogExtension implements StagingTableCatalog {
    private static final Map<Identifier, DeltaLog> LOGS = new ConcurrentHashMap<>();

    static DeltaLog log(Identifier name) {
        return LOGS.get(folded(name));
    }

    private static Identifier folded(Identifier name) {
        String[] schema = {String.join(".", name.namespace()).toLowerCase(Locale.ROOT)};
        return Identifier.of(schema, name.name().toLowerCase(Locale.ROOT));
    }

    private static Stream<Identifier> tablesIn(String[] schema) {
        return LOGS.keySet().stream().filter(name -> name.namespace()[0].equalsIgnoreCase(schema[0]));
    }

    @Override
    public Table loadTable(Identifier name) throws NoSuchTableException {
        DeltaLog log = log(name);
        return log == null ? super.loadTable(name) : new DeltaTable(name, log.latest(), log::commit);
    }

    @Override
    public boolean tableExists(Identifier name) {
        return log(name) != null || super.tableExists(name);
    }

    @Override
    public Identifier[] listTables(String[] schema) throws NoSuchNamespaceException {
        return Stream.concat(Arrays.stream(super.listTables(schema)), tablesIn(schema)).toArray(Identifier[]::new);
    }

    @Override
    public Table createTable(Identifier name, Column[] columns, Transform[] layout, Map<String, String> properties)
            throws NoSuchNamespaceException {
        StagedTable table = stageCreateOrReplace(name, columns, layout, properties);
        table.commitStagedChanges();
        return new DeltaTable(name, log(name).latest(), log(name)::commit);
    }

    @Override
    public StagedTable stageCreate(Identifier name, Column[] columns, Transform[] layout, Map<String, String> properties)
            throws NoSuchNamespaceException {
        return stageCreateOrReplace(name, columns, layout, properties);
    }

    @Override
    public StagedTable stageReplace(Identifier name, Column[] columns, Transform[] layout, Map<String, String> properties)
            throws NoSuchNamespaceException {
        return stageCreateOrReplace(name, columns, layout, properties);
    }

    @Override
    public StagedTable stageCreateOrReplace(
            Identifier name, Column[] columns, Transform[] layout, Map<String, String> properties)
            throws NoSuchNamespaceException {
        if (!namespaceExists(name.namespace())) throw new NoSuchNamespaceException(name.namespace());
        if (super.tableExists(name)) throw new IllegalStateException("[EXPECT_TABLE_NOT_VIEW] " + name + " is a view.");
        var empty = new Snapshot(CatalogV2Util.v2ColumnsToStructType(columns), layout, properties, List.of());
        DeltaLimits.check(empty);
        return new DeltaTable.Staged(
                name, empty, filled -> LOGS.compute(folded(name), (unused, log) -> DeltaLog.replaced(log, filled)));
    }

    @Override
    public Table alterTable(Identifier name, TableChange... changes) throws NoSuchTableException {
        if (log(name) == null) throw new NoSuchTableException(name);
        log(name).commit("ALTER TABLE", latest -> latest.altered(changes));
        return loadTable(name);
    }

    @Override
    public void renameTable(Identifier from, Identifier to) {
        if (tableExists(to)) throw new IllegalStateException("[TABLE_OR_VIEW_ALREADY_EXISTS] " + to);
        LOGS.put(folded(to), LOGS.remove(folded(from)));
    }

    @Override
    public boolean dropTable(Identifier name) {
        return LOGS.remove(folded(name)) != null || super.dropTable(name);
    }

    @Override
    public boolean dropNamespace(String[] schema, boolean cascade)
            throws NoSuchNamespaceException, NonEmptyNamespaceException {
        if (!cascade && tablesIn(schema).findAny().isPresent()) throw new NonEmptyNamespaceException(schema);
        tablesIn(schema).forEach(LOGS::remove);
        return super.dropNamespace(schema, cascade);
    }

    /** Makes the word `delta` a known format. Tables are reached by name only. */
    public static final class Format implements DataSourceRegister, TableProvider {
        @Override
        public String shortName() {
            return "delta";
        }

        @Override
        public boolean supportsExternalMetadata() {
            return true;
        }

        @Override
        public StructType inferSchema(CaseInsensitiveStringMap options) {
            throw new UnsupportedOperationException("The stand-in has no Delta tables at paths.");
        }

        @Override
        public Table getTable(StructType schema, Transform[] layout, Map<String, String> options) {
            throw new UnsupportedOperationException("The stand-in has no Delta tables at paths.");
        }
    }
}
