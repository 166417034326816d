package polymut.build;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import polymut.common.Fields;

/** One run of javac in the user's build. A module's path becomes its class path. */
public final class Compilation {
    private static final Set<String> MODULE_OPTIONS =
            Set.of("--add-reads", "--add-opens", "--patch-module", "--module-version", "--module-path");

    public final Path output;
    final Map<String, Object> settings;
    final Predicate<Path> compiles;
    private final List<String> options = new ArrayList<>();
    private final List<String> lints = new ArrayList<>();
    private boolean failsOnWarning;

    /** {@code given} has output, isMain, roots, encoding, classpath and processorPath. The words are javac's. */
    public Compilation(Fields given, List<String> words, Predicate<Path> compiles) {
        this.compiles = compiles;
        output = Path.of(given.get("output").toString());
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next().strip();
            if (MODULE_OPTIONS.contains(word)) {
                rest.next();
            } else if ("-Werror".equals(word)) {
                failsOnWarning = true;
            } else if (word.matches("(?s)-Xlint.*|-Xdoclint.*|-Xplugin.*|-deprecation|-nowarn")) {
                lints.add(word);
            } else if (!MODULE_OPTIONS.contains(word.split("=")[0])) {
                options.add(word.replaceFirst("^((--add-exports=)?[\\w.]+/[\\w.]+)=.*", "$1=ALL-UNNAMED"));
            }
        }
        settings = given.with("options", options).with("lints", lints).with("failsOnWarning", failsOnWarning);
    }

    /** Whether a mutant that is valid Java can still fail the build. */
    boolean isStrict() {
        return failsOnWarning || lints.stream().anyMatch(lint -> lint.startsWith("-Xplugin"));
    }
}
