package polymut.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import polymut.common.Javac;
import polymut.common.Json;

/** Finds which mutants fail when spliced alone. One run of javac tries one mutant in each method. */
final class SpliceCheck {
    private final Javac javac;
    private final Map<Path, Outline> outlines;
    private final boolean isStrict;
    private final List<Object> failures = new ArrayList<>();

    /** One mutant. */
    private static final class Splice {
        long id;
        int start;
        int end;
        String text;
        /** Null for one that needs its file to itself. */
        Outline.Body body;
        /** Where its errors can lie in the text that is being compiled. */
        int from;

        int to;
    }

    SpliceCheck(Javac javac, Map<Path, Outline> outlines, boolean isStrict) {
        this.javac = javac;
        this.outlines = outlines;
        this.isStrict = isStrict;
    }

    /** The id and the first error of each that fails. */
    List<Object> failures(List<Json> splices) throws IOException {
        Map<Path, List<Splice>> open = new LinkedHashMap<>();
        for (Json given : splices) {
            Path path = Path.of(given.get("path").text());
            Outline outline = outlines.get(path);
            Splice splice = new Splice();
            splice.id = given.get("id").number();
            splice.start = outline.offsets.toUnits(given.get("start").index());
            splice.end = outline.offsets.toUnits(given.get("end").index());
            splice.text = given.get("text").text();
            splice.body = outline.bodyAt(splice.start, splice.end);
            open.computeIfAbsent(path, same -> new ArrayList<>()).add(splice);
        }
        while (!open.isEmpty()) {
            round(open);
            open.values().removeIf(List::isEmpty);
        }
        return failures;
    }

    private void round(Map<Path, List<Splice>> open) throws IOException {
        Map<Path, List<Splice>> tried = new HashMap<>();
        Map<Path, String> texts = new LinkedHashMap<>();
        open.forEach((path, splices) -> {
            tried.put(path, new ArrayList<>());
            texts.put(path, compose(outlines.get(path), splices, tried.get(path)));
        });
        Javac.Job job = javac.start(texts, isStrict);
        job.task.parse();
        boolean hasParsed = job.errors.isEmpty();
        if (hasParsed) {
            job.task.analyze();
        }
        for (Diagnostic<? extends JavaFileObject> error : job.errors) {
            Path path = Javac.pathOf(error.getSource());
            if (!tried.containsKey(path)) {
                throw new IllegalStateException("javac fails outside the mutants: " + error);
            }
            blame(error, tried.get(path), open.get(path));
            // What follows a syntax error may be its echo.
            if (!hasParsed) {
                tried.get(path).clear();
            }
        }
        // A compiler plugin, like the analysis after a syntax error, does not run once something has failed.
        if (job.errors.isEmpty() || hasParsed && !isStrict) {
            tried.forEach((path, splices) -> open.get(path).removeAll(splices));
        }
    }

    private void blame(Diagnostic<? extends JavaFileObject> error, List<Splice> tried, List<Splice> open) {
        for (Splice splice : tried) {
            if (splice.from <= error.getPosition() && error.getPosition() <= splice.to) {
                if (open.remove(splice)) {
                    failures.add(List.of(splice.id, error.getMessage(Locale.ROOT)));
                }
                return;
            }
        }
        tried.forEach(splice -> splice.body = null);
        tried.clear();
    }

    /** A text with as many of the splices as cannot affect each other, which are added to {@code chosen}. */
    private String compose(Outline outline, List<Splice> splices, List<Splice> chosen) {
        Splice first = splices.get(0);
        if (first.body == null) {
            first.from = -1;
            first.to = Integer.MAX_VALUE;
            chosen.add(first);
            return outline.text.substring(0, first.start) + first.text + outline.text.substring(first.end);
        }
        Map<Outline.Body, Splice> byBody = new HashMap<>();
        splices.forEach(splice -> byBody.putIfAbsent(splice.body, splice));
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Outline.Body body : outline.bodies.values()) {
            text.append(outline.text, done, body.start);
            done = body.end;
            Splice splice = byBody.get(body);
            if (splice != null) {
                splice.from = text.length();
                text.append(outline.text, body.start, splice.start)
                        .append(splice.text)
                        .append(outline.text, splice.end, body.end);
                splice.to = text.length();
                chosen.add(splice);
            } else if (body.isConstructor || isStrict) {
                text.append(outline.text, body.start, body.end);
            } else {
                text.append("{throw null;}");
            }
        }
        return text.append(outline.text, done, outline.text.length()).toString();
    }
}
