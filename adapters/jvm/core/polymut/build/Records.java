package polymut.build;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import polymut.common.Fields;
import polymut.common.Json;

/** Serves a build that has ended and left a file of records, one a line: see adapters/gradle/observe. */
public final class Records {
    private Records() {}

    /** The argument is that file. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Build build = new Build();
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            try {
                read(Json.parse(line), build);
            } catch (IOException failure) {
                build.refuseWorkers(failure.getMessage());
            }
        }
        build.end();
    }

    private static void read(Json record, Build build) throws IOException {
        Fields settings = record.get("settings").fields();
        switch (record.get("kind").text()) {
            case "output":
                build.addOutput(Path.of(record.get("folder").text()));
                break;
            case "compilation":
                Set<String> files = Set.copyOf(record.get("files").texts());
                build.addCompilation(new Compilation(
                        settings, record.get("arguments").texts(), file -> files.contains(file.toString())));
                break;
            case "suite":
                build.addSuite(Suite.complete(
                        settings,
                        record.get("framework").text(),
                        record.get("classpath").texts()));
                break;
            case "no-splices":
                build.refuseSplices();
                break;
            case "no-workers":
                build.refuseWorkers(record.get("why").text());
                break;
            default:
                build.refuseSwitches(record.get("why").text());
        }
    }
}
