package polymut.worker;

import java.util.Collections;
import java.util.List;

/** Runs one unit's tests in one {@link Load}, as the build tool would with their framework. */
public interface Driver {
    /** Runs the tests with these keys, or with null all of them in their own order. */
    void run(List<String> keys, Run run) throws Exception;

    /** Runs all of them, last first. */
    void runReversed(Run run) throws Exception;

    /** Whether this frame is making a test's instance, which frameworks do before they announce the test. */
    boolean isPreparing(StackTraceElement frame);

    /** One whose framework can list the tests without running any. */
    interface Listing extends Driver {
        /** Every test's key, in their own order. */
        List<String> keys() throws Exception;

        @Override
        default void runReversed(Run run) throws Exception {
            List<String> keys = keys();
            Collections.reverse(keys);
            run(keys, run);
        }
    }
}
