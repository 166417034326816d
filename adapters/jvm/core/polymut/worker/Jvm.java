package polymut.worker;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.ForkJoinWorkerThread;

/** What a new class loader does not renew: the JDK's own state, threads and memory. */
final class Jvm {
    private static final int MOST_CLASSES = 200_000;

    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final Locale format = Locale.getDefault(Locale.Category.FORMAT);
    private final Locale display = Locale.getDefault(Locale.Category.DISPLAY);
    private final ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final List<Thread> ours = threads();

    /** Puts back the state from before any test. What tests print is dropped. */
    void reset() {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.FORMAT, format);
        Locale.setDefault(Locale.Category.DISPLAY, display);
        TimeZone.setDefault(null);
        Thread.setDefaultUncaughtExceptionHandler(null);
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
    }

    /** Whether earlier loads have left too much for the next one to be like a new JVM. */
    boolean isWorn() throws InterruptedException {
        return hasBusyThreads() || Load.definedInAll() > MOST_CLASSES || isHeapFull();
    }

    /** A thread that waits with no time limit is an idle pool's. Any other may hold a port, or run woven code. */
    private boolean hasBusyThreads() throws InterruptedException {
        for (Thread thread : threads()) {
            if (!ours.contains(thread) && !isIdle(thread)) {
                thread.join(20);
                if (thread.isAlive() && !isIdle(thread)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isIdle(Thread thread) {
        Thread.State state = thread.getState();
        return state == Thread.State.WAITING
                || state == Thread.State.TIMED_WAITING && thread instanceof ForkJoinWorkerThread;
    }

    private static boolean isHeapFull() {
        Runtime memory = Runtime.getRuntime();
        if (memory.totalMemory() - memory.freeMemory() > memory.maxMemory() / 4) {
            memory.gc();
        }
        return memory.totalMemory() - memory.freeMemory() > memory.maxMemory() / 4;
    }

    List<Thread> threads() {
        Thread[] all = new Thread[2 * group.activeCount() + 8];
        List<Thread> threads = new ArrayList<>();
        for (int at = group.enumerate(all) - 1; at >= 0; at--) {
            threads.add(all[at]);
        }
        return threads;
    }

    /** Whether a thread that is not among these still runs, as one does that a timeout has given up on. */
    boolean hasRunaway(List<Thread> before) throws InterruptedException {
        for (Thread thread : threads()) {
            if (!before.contains(thread) && thread.getState() == Thread.State.RUNNABLE) {
                thread.join(20);
                if (thread.getState() == Thread.State.RUNNABLE) {
                    return true;
                }
            }
        }
        return false;
    }
}
