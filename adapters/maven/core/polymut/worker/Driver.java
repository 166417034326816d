package polymut.worker;

import java.util.List;

/** Runs one unit's tests in one {@link Load}, as surefire's provider for its framework would. */
public interface Driver {
    /** Runs the tests with these keys, or with null all of them in their own order. */
    void run(List<String> keys, Run run) throws Exception;

    /** Every test's key, in their own order. */
    List<String> keys() throws Exception;

    /** Whether this frame is making a test's instance, which frameworks do before they announce the test. */
    boolean isPreparing(StackTraceElement frame);
}
