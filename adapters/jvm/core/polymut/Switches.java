package polymut;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.function.IntConsumer;

/**
 * What woven code calls. One class file, copied beside the woven classes so that child JVMs find it too. A child
 * takes its switches from the worker's board, and notes its visits there.
 */
public final class Switches {
    /** Noted in place of a site when a child's loops pass the limit. */
    public static final int LOOPED = -1;

    public static final Path BOARD = board();
    /** Holds the number of sites, the limit of turns, then each site that is on and its arm. */
    public static final Path SETTINGS = BOARD.resolve("switches");

    public static final Path CHILD_VISITS = BOARD.resolve("visits");
    public static final int[] ARMS;
    public static final long[] VISITS;

    public static long turns;
    public static long limit;
    public static volatile boolean hasLooped;
    /** Told of a site's first visit since its count was cleared. Null in a child. */
    public static volatile IntConsumer observer;

    static {
        try {
            String[] numbers = Files.readString(SETTINGS).split(" ");
            ARMS = new int[Integer.parseInt(numbers[0])];
            VISITS = new long[ARMS.length];
            limit = Long.parseLong(numbers[1]);
            for (int at = 2; at < numbers.length; at += 2) {
                ARMS[Integer.parseInt(numbers[at])] = Integer.parseInt(numbers[at + 1]);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Switches() {}

    /** Whether a site runs this arm. Every visit asks for arm 1 first. */
    public static boolean on(int site, int arm) {
        if (arm == 1 && VISITS[site]++ == 0) {
            note(site);
        }
        if (ARMS[site] != arm) {
            return false;
        }
        // A loop that has no counter, in a test or a library, may be what a mutant makes endless. A child
        // reports only its first visit, so the limit has no room for the rest.
        if (observer != null) {
            turn();
        }
        return true;
    }

    /** Stands outside any `try` in a loop's body, and throws again at each turn, so no `catch` keeps a loop going. */
    public static void turn() {
        if (++turns > limit) {
            stop();
        }
    }

    /** Makes a statement of an expression, in the head of a `for`. */
    public static void drop(Object value) {
        // Evaluating the argument was the point.
    }

    private static void stop() {
        if (!hasLooped && observer == null) {
            note(LOOPED);
        }
        hasLooped = true;
        throw new Error("polymut: the loops have turned too often");
    }

    private static void note(int site) {
        IntConsumer current = observer;
        if (current != null) {
            current.accept(site);
            return;
        }
        try (OutputStream out = new FileOutputStream(CHILD_VISITS.toFile(), true)) {
            out.write((site + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Named by a resource, since a child's environment may be empty. */
    private static Path board() {
        try (InputStream in = Switches.class.getResourceAsStream("board")) {
            return Paths.get(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
