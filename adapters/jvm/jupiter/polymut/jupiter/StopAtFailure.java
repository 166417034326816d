package polymut.jupiter;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import polymut.worker.Run;

/** Skips the tests after a failure, and lets the hooks that clean up run. */
public final class StopAtFailure implements ExecutionCondition {
    private static final ConditionEvaluationResult STOP = ConditionEvaluationResult.disabled("an earlier test failed");
    private static final ConditionEvaluationResult GO_ON = ConditionEvaluationResult.enabled("no test has failed");

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return Run.current().isOver() ? STOP : GO_ON;
    }
}
