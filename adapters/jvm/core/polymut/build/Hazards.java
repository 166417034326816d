package polymut.build;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.Tree.Kind;
import com.sun.source.tree.TryTree;
import com.sun.source.tree.VariableTree;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/**
 * Tags the code that other code needs in order to compile. A switch keeps it in its original arm, so a mutant that
 * touches it has to be compiled as a splice.
 */
final class Hazards extends Visitor {
    /** A mutant that drops it may not compile. */
    static final String NEEDED = "needed";
    /** Any mutant in or around it may not compile. */
    static final String ALWAYS = "delicate";

    private final Set<Element> blank = new HashSet<>();
    private Tree openCondition;

    Hazards(Analysed file) {
        super(file);
    }

    @Override
    void visit(Tree node) {
        Tree condition = node.getKind() == Kind.COMPILATION_UNIT ? null : loopCondition(around(outer -> true));
        if (condition == node) {
            openCondition = node;
            if (file.isConstant(node)) {
                file.tag(node, ALWAYS);
            }
        }
        if (node instanceof VariableTree && ((VariableTree) node).getInitializer() == null) {
            Element variable = file.element(node);
            if (variable != null && variable.getKind() == ElementKind.LOCAL_VARIABLE) {
                blank.add(variable);
            }
        } else if (keepsConditionVariable(node) || initialises(node) || feedsCatch(node)) {
            file.tag(node, NEEDED);
        } else if (node instanceof ReturnTree && function().getKind() == Kind.LAMBDA_EXPRESSION) {
            file.tag(((ReturnTree) node).getExpression(), NEEDED);
        }
    }

    /** A constant condition makes code unreachable, and no mutant makes one without dropping its first variable. */
    private boolean keepsConditionVariable(Tree node) {
        if (openCondition == null || file.start(node) >= file.end(openCondition)) {
            openCondition = null;
            return false;
        }
        boolean isVariable =
                Analysed.isName(node) && file.element(node) instanceof VariableElement && !file.isConstant(node);
        if (isVariable || node.getKind() == Kind.METHOD_INVOCATION) {
            openCondition = null;
        }
        return openCondition == null;
    }

    private boolean initialises(Tree node) {
        Element target = node instanceof AssignmentTree ? file.element(((AssignmentTree) node).getVariable()) : null;
        return target != null
                && (blank.contains(target) || target.getModifiers().contains(Modifier.FINAL));
    }

    private boolean feedsCatch(Tree node) {
        boolean isCall = node.getKind() == Kind.METHOD_INVOCATION || node.getKind() == Kind.NEW_CLASS;
        Element callee = isCall ? file.element(node) : null;
        boolean canThrow = callee instanceof ExecutableElement
                        && !((ExecutableElement) callee).getThrownTypes().isEmpty()
                || node.getKind() != Kind.COMPILATION_UNIT && parent() instanceof ThrowTree;
        return canThrow
                && around(outer -> outer instanceof TryTree
                                && !((TryTree) outer).getCatches().isEmpty())
                        != null;
    }
}
