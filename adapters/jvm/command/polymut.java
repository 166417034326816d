import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/**
 * The runtime under a test command that no worker drives: see docs/protocol.md. A copy goes into each package that is
 * woven, where this class hides the package of the same name, so the build needs no new dependency, folder or module.
 */
final class polymut {
    private polymut() {}

    /** Stands for the worker's class of this name. */
    static final class Switches {
        private static final String[] ON =
                String.valueOf(System.getenv("POLYMUT_ON")).split(":");
        private static final int SITE = ON.length == 2 ? Integer.parseInt(ON[0]) : -1;
        private static final int ARM = ON.length == 2 ? Integer.parseInt(ON[1]) : 0;
        private static final String TRAIL = System.getenv("POLYMUT_TRAIL");
        private static final boolean[] VISITED =
                new boolean[TRAIL == null ? 0 : Integer.parseInt(System.getenv("POLYMUT_SITES"))];

        private Switches() {}

        static boolean on(int site, int arm) {
            if (site < VISITED.length && !VISITED[site]) {
                VISITED[site] = true;
                note(site);
            }
            return site == SITE && arm == ARM;
        }

        private static void note(int site) {
            try (OutputStream out = new FileOutputStream(TRAIL, true)) {
                out.write((site + "\n").getBytes(StandardCharsets.UTF_8));
            } catch (IOException failure) {
                throw new IllegalStateException(failure);
            }
        }

        static void turn() {
            // The clock ends an endless loop.
        }

        static void drop(Object value) {
            // Evaluating the argument was the point.
        }
    }

    /** Probes that see nothing, and keep each value's type. */
    static final class Values {
        private Values() {}

        static boolean see(int site, int slot, boolean value) {
            return value;
        }

        static byte see(int site, int slot, byte value) {
            return value;
        }

        static short see(int site, int slot, short value) {
            return value;
        }

        static char see(int site, int slot, char value) {
            return value;
        }

        static int see(int site, int slot, int value) {
            return value;
        }

        static long see(int site, int slot, long value) {
            return value;
        }

        static float see(int site, int slot, float value) {
            return value;
        }

        static double see(int site, int slot, double value) {
            return value;
        }

        static <T> T see(int site, int slot, T value) {
            return value;
        }
    }
}
