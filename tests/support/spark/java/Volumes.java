import java.io.File;
import java.io.FileNotFoundException;
import java.net.URI;
import java.util.ArrayList;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Serves dbfs:/Volumes/… from the folder Volumes in the server's working folder. */
public final class Volumes extends RawLocalFileSystem {
    @Override
    public URI getUri() {
        return URI.create("dbfs:///");
    }

    @Override
    public String getScheme() {
        return "dbfs";
    }

    @Override
    public File pathToFile(Path path) {
        return new File(System.getProperty("user.dir"), path.toUri().getPath());
    }

    @Override
    public FileStatus getFileStatus(Path path) throws FileNotFoundException {
        File file = pathToFile(path);
        if (!file.exists()) throw new FileNotFoundException("No such file or directory " + path.toUri().getPath());
        return new FileStatus(file.length(), file.isDirectory(), 1, 1 << 27, file.lastModified(), makeQualified(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws FileNotFoundException {
        FileStatus own = getFileStatus(path);
        if (own.isFile()) return new FileStatus[] {own};
        var entries = new ArrayList<FileStatus>();
        for (String name : pathToFile(path).list()) entries.add(getFileStatus(new Path(path, name)));
        return entries.toArray(FileStatus[]::new);
    }
}
