import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;
import scala.Tuple3;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/** Databricks' read_files, and delta_history(schema, table), which statements.py turns DESCRIBE HISTORY into. */
public final class TableFunctions implements SparkSessionExtensionsProvider {
    private static final Set<String> READ_OPTIONS = Set.of(
            "format", "schema", "mergeschema", "schemaevolutionmode", "pathglobfilter", "recursivefilelookup",
            "datetimerebasemode");

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        add(extensions, "read_files", TableFunctions::readFiles);
        add(extensions, "delta_history", TableFunctions::history);
        return BoxedUnit.UNIT;
    }

    private static void add(SparkSessionExtensions extensions, String name, Function<List<Expression>, Dataset<Row>> rows) {
        extensions.injectTableFunction(new Tuple3<>(
                new FunctionIdentifier(name),
                new ExpressionInfo(TableFunctions.class.getName(), name),
                arguments -> rows.apply(CollectionConverters.asJava(arguments)).queryExecution().analyzed()));
    }

    private static String text(Expression constant) {
        return constant.eval(null).toString();
    }

    private static Dataset<Row> readFiles(List<Expression> arguments) {
        String path = text(arguments.get(0)).replaceFirst("^dbfs:", "");
        if (!path.startsWith("/Volumes/")) throw new IllegalArgumentException("The stand-in reads only /Volumes: " + path);
        Map<String, String> options = new TreeMap<>(Map.of("mergeschema", "true", "recursivefilelookup", "true"));
        for (Expression argument : arguments.subList(1, arguments.size())) {
            var option = (NamedArgumentExpression) argument;
            String key = option.key().toLowerCase(Locale.ROOT);
            if (!READ_OPTIONS.contains(key)) throw new IllegalArgumentException("The stand-in has no option " + key);
            options.put(key, text(option.value()));
        }
        var reader = SparkSession.active().read().format(options.get("format")).options(options);
        if (options.containsKey("schema")) reader.schema(options.get("schema"));
        Dataset<Row> files = reader.load("dbfs:" + path);
        boolean rescues = !options.get("format").equalsIgnoreCase("binaryFile")
                && !options.containsKey("schema")
                && !"none".equals(options.get("schemaevolutionmode"));
        return rescues ? files.withColumn("_rescued_data", functions.lit(null).cast("string")) : files;
    }

    private static Dataset<Row> history(List<Expression> arguments) {
        var name = Identifier.of(new String[] {text(arguments.get(0))}, text(arguments.get(1)));
        DeltaLog log = DeltaCatalog.log(name);
        if (log == null) throw new IllegalArgumentException("[TABLE_OR_VIEW_NOT_FOUND] " + name + " is no Delta table.");
        return SparkSession.active().createDataFrame(
                log.history().stream().map(c -> RowFactory.create(c.version(), c.at(), c.operation())).toList(),
                StructType.fromDDL("version bigint, timestamp timestamp, operation string"));
    }
}
