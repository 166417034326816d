package polymut;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What probes call: each method returns its value, with its type. Tells of each distinct evaluation of an expression,
 * as docs/protocol.md spells it.
 */
public final class Values {
    /** Past this many at one site, only booleans are told. */
    private static final int MOST_SAMPLES = 200;

    private static final int RESULT = 2;
    private static final double LARGEST_EXACT = 0x1p53;
    private static final String OPAQUE = "opaque";
    private static final Map<Integer, Object[]> OPERANDS = new HashMap<>();
    private static final Map<Integer, Set<List<Object>>> TOLD = new HashMap<>();
    private static Consumer<List<Object>> listener;

    private Values() {}

    /** Starts afresh. The listener gets a site, two operands and a result. */
    public static synchronized void listen(Consumer<List<Object>> next) {
        listener = next;
        OPERANDS.clear();
        TOLD.clear();
    }

    public static boolean see(int site, int slot, boolean value) {
        note(site, slot, value);
        return value;
    }

    public static byte see(int site, int slot, byte value) {
        return (byte) see(site, slot, (long) value);
    }

    public static short see(int site, int slot, short value) {
        return (short) see(site, slot, (long) value);
    }

    /** Characters may spell a secret. */
    public static char see(int site, int slot, char value) {
        note(site, slot, OPAQUE);
        return value;
    }

    public static int see(int site, int slot, int value) {
        return (int) see(site, slot, (long) value);
    }

    public static long see(int site, int slot, long value) {
        note(site, slot, Math.abs((double) value) < LARGEST_EXACT ? (Object) value : OPAQUE);
        return value;
    }

    public static float see(int site, int slot, float value) {
        return (float) see(site, slot, (double) value);
    }

    public static double see(int site, int slot, double value) {
        note(site, slot, Math.abs(value) < LARGEST_EXACT ? (Object) value : OPAQUE);
        return value;
    }

    public static <T> T see(int site, int slot, T value) {
        if (value instanceof Integer || value instanceof Long) {
            see(site, slot, ((Number) value).longValue());
        } else if (value instanceof Double) {
            see(site, slot, ((Double) value).doubleValue());
        } else {
            note(site, slot, value == null ? "null" : value instanceof Boolean ? value : OPAQUE);
        }
        return value;
    }

    private static synchronized void note(int site, int slot, Object value) {
        Object[] operands = OPERANDS.computeIfAbsent(site, same -> new Object[] {OPAQUE, OPAQUE});
        if (slot != RESULT) {
            operands[slot] = value;
            return;
        }
        Set<List<Object>> told = TOLD.computeIfAbsent(site, same -> new HashSet<>());
        List<Object> sample = List.of(site, operands[0], operands[1], value);
        Arrays.fill(operands, OPAQUE);
        if (told.size() >= MOST_SAMPLES && !told.contains(sample)) {
            sample = List.of(site, OPAQUE, OPAQUE, value instanceof Number ? OPAQUE : value);
        }
        if (told.add(sample) && listener != null) {
            listener.accept(sample);
        }
    }
}
