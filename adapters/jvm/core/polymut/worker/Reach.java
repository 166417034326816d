package polymut.worker;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import polymut.Switches;

/** Gives each visit to the test that made it, or to the outside: hooks, initialisers, contexts and child JVMs. */
final class Reach implements IntConsumer {
    /** Below this class's own frame and two of the switches'. */
    private static final int WOVEN_FRAME = 3;

    private final Map<Integer, Long> outside = new TreeMap<>();
    private final BitSet initialising = new BitSet();
    private final Thread runner = Thread.currentThread();
    private final Board board;
    private final Load load;
    private volatile boolean isInTest;

    Reach(Board board, Load load) {
        this.board = board;
        this.load = load;
        Arrays.fill(Switches.VISITS, 0);
    }

    /** Reading the stack is slow, so it is read only between tests and at a site's first visit in a load. */
    @Override
    public synchronized void accept(int site) {
        if (isInTest && load.visited.get(site)) {
            return;
        }
        load.visited.set(site);
        boolean isPreparing = false;
        StackTraceElement[] frames = new Throwable().getStackTrace();
        load.hasEscaped |= "app".equals(frames[WOVEN_FRAME].getClassLoaderName());
        for (StackTraceElement frame : frames) {
            if ("<clinit>".equals(frame.getMethodName()) || Load.isMakingContext(frame)) {
                initialising.set(site);
            }
            isPreparing |= load.isPreparing(frame);
        }
        if (isPreparing && !isInTest && Thread.currentThread() == runner) {
            Switches.VISITS[site] = 0;
            enterTest();
            Switches.VISITS[site] = 1;
        }
    }

    synchronized void enterTest() {
        if (!isInTest) {
            take(false);
            isInTest = true;
        }
    }

    /** The visits of a test that has run. Those of one that was only prepared go to the outside. */
    synchronized List<List<Number>> leaveTest(boolean hasRun) {
        isInTest = false;
        return take(hasRun);
    }

    synchronized List<List<Number>> outside() {
        take(false);
        return pairs(outside);
    }

    static List<List<Number>> pairs(Map<? extends Number, Long> visits) {
        List<List<Number>> all = new ArrayList<>();
        visits.forEach((site, count) -> all.add(List.of(site, count)));
        return all;
    }

    private List<List<Number>> take(boolean isTest) {
        for (int site : board.childVisits()) {
            // A child may serve later tests too, and notes only its first visit.
            outside.merge(site, 1L, Long::sum);
            Switches.VISITS[site]++;
        }
        List<List<Number>> own = new ArrayList<>();
        long[] visits = Switches.VISITS;
        for (int site = 0; site < visits.length; site++) {
            if (visits[site] != 0) {
                if (isTest && !initialising.get(site)) {
                    own.add(List.of(site, visits[site]));
                } else {
                    outside.merge(site, visits[site], Long::sum);
                }
                visits[site] = 0;
            }
        }
        if (isTest) {
            initialising.clear();
        }
        return own;
    }
}
