package polymut.build;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import polymut.common.Fields;
import polymut.common.Json;

/** Answers polymut's questions to the compiler. Under Maven it shares that JVM, so that javac warms up only once. */
final class Server implements Runnable {
    private final Build build;
    private final Path board = Path.of(System.getenv("POLYMUT_JAVA_BOARD"));
    private final Map<Compilation, Module> modules = new HashMap<>();

    Server(Build build) {
        this.build = build;
    }

    @Override
    public void run() {
        try (BufferedReader requests = Files.newBufferedReader(board.resolve("requests"));
                Writer replies = Files.newBufferedWriter(board.resolve("replies"))) {
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                replies.write(Json.write(attempt(Json.parse(line))) + "\n");
                replies.flush();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Map<String, Object> attempt(Json request) {
        try {
            return new Fields().with("Ok", answer(request));
        } catch (IOException | InterruptedException | RuntimeException | Error failure) {
            return new Fields().with("Err", Build.explain(failure));
        }
    }

    private Object answer(Json request) throws IOException, InterruptedException {
        String question = request.get("ask").text();
        if ("outcome".equals(question)) {
            return build.outcome();
        }
        List<Object> answers = new ArrayList<>();
        for (Map.Entry<Module, List<Json>> entry :
                byModule(request.get("items").list()).entrySet()) {
            Module module = entry.getKey();
            if ("facts".equals(question)) {
                answers.addAll(
                        module.facts(entry.getValue(), request.get("types").flag()));
            } else if ("check".equals(question)) {
                answers.addAll(module.check(entry.getValue()));
            } else {
                answers.addAll(module.compile(
                        entry.getValue(), Path.of(request.get("into").text())));
            }
        }
        return answers;
    }

    /** Leaves out the files that the build does not compile. */
    private Map<Module, List<Json>> byModule(List<Json> items) throws IOException, InterruptedException {
        Map<Module, List<Json>> grouped = new LinkedHashMap<>();
        for (Json item : items) {
            Compilation compilation =
                    build.compilationOf(Path.of(item.get("path").text()));
            if (compilation != null) {
                if (!modules.containsKey(compilation)) {
                    modules.put(compilation, new Module(compilation, build.core, board));
                }
                grouped.computeIfAbsent(modules.get(compilation), module -> new ArrayList<>())
                        .add(item);
            }
        }
        return grouped;
    }
}
