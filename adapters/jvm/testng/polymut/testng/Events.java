package polymut.testng;

import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestContext;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.TestListenerAdapter;
import polymut.worker.Run;

/** Tells a {@link Run} what TestNG does. All cases of a method are one test, with their before and after hooks. */
final class Events extends TestListenerAdapter implements IInvokedMethodListener {
    private final Run run;
    private ITestContext context;
    private ITestResult latest;
    /** A failed before-hook, which counts against the first test that it keeps from running. */
    private Throwable pending;

    Events(Run run) {
        this.run = run;
    }

    @Override
    public void onStart(ITestContext started) {
        context = started;
    }

    @Override
    public synchronized void beforeInvocation(IInvokedMethod method, ITestResult result) {
        if (method.isTestMethod() && run.isOver()) {
            throw new SkipException("an earlier test failed");
        } else if (method.getTestMethod().isBeforeMethodConfiguration()) {
            run.preparing();
        } else if (method.getTestMethod().isAfterMethodConfiguration() && latest != null) {
            start(latest);
        }
    }

    @Override
    public synchronized void afterInvocation(IInvokedMethod method, ITestResult result) {
        if (method.getTestMethod().isAfterMethodConfiguration()) {
            run.finished();
        }
    }

    @Override
    public synchronized void onTestStart(ITestResult result) {
        latest = run.isOver() ? null : result;
        if (latest != null) {
            start(result);
            flush();
        }
    }

    private void start(ITestResult test) {
        run.started(
                Choice.keyOf(test.getMethod(), context),
                Choice.classOf(test.getMethod()),
                test.getMethod().getMethodName());
    }

    @Override
    public synchronized void onTestSuccess(ITestResult result) {
        run.finished();
    }

    @Override
    public synchronized void onTestFailedButWithinSuccessPercentage(ITestResult result) {
        run.finished();
    }

    @Override
    public synchronized void onTestFailure(ITestResult result) {
        blame(result, causeOf(result));
    }

    @Override
    public synchronized void onTestSkipped(ITestResult result) {
        blame(result, pending);
        pending = null;
        run.skipped();
    }

    @Override
    public synchronized void onConfigurationFailure(ITestResult result) {
        if (result.getMethod().isAfterMethodConfiguration() && latest != null) {
            blame(latest, causeOf(result));
        } else if (result.getMethod().isBeforeMethodConfiguration()
                || result.getMethod().isBeforeClassConfiguration()) {
            pending = pending == null ? causeOf(result) : pending;
        } else {
            run.failed(causeOf(result));
        }
    }

    /** TestNG does not always say that a test has started before it says how it ended. */
    private void blame(ITestResult test, Throwable failure) {
        run.finished();
        if (failure != null && !run.isOver()) {
            start(test);
            run.failed(failure);
            run.finished();
        }
    }

    private static Throwable causeOf(ITestResult result) {
        return result.getThrowable() == null ? new AssertionError() : result.getThrowable();
    }

    /** Reports a failed hook that has not been. */
    synchronized void flush() {
        if (pending != null) {
            run.failed(pending);
            pending = null;
        }
    }
}
