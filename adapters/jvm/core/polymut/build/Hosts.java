package polymut.build;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewArrayTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.Tree.Kind;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import java.util.EnumSet;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Tags the spans where a switch changes nothing: `value`, `effect` and `statement`, as in switches.scm. */
final class Hosts extends Visitor {
    private static final Set<Kind> STEPS =
            EnumSet.of(Kind.PREFIX_INCREMENT, Kind.PREFIX_DECREMENT, Kind.POSTFIX_INCREMENT, Kind.POSTFIX_DECREMENT);
    private static final Set<Kind> VALUES = EnumSet.of(
            Kind.METHOD_INVOCATION,
            Kind.NEW_CLASS,
            Kind.ASSIGNMENT,
            Kind.TYPE_CAST,
            Kind.ARRAY_ACCESS,
            Kind.CONDITIONAL_EXPRESSION,
            Kind.INSTANCE_OF,
            Kind.LAMBDA_EXPRESSION,
            Kind.MEMBER_REFERENCE);
    private static final Set<String> NARROW =
            Set.of("byte", "short", "char", "java.lang.Byte", "java.lang.Short", "java.lang.Character");

    private final Bindings bindings;

    Hosts(Analysed file) {
        super(file);
        bindings = new Bindings(file);
    }

    @Override
    void visit(Tree node) {
        if (node instanceof StatementTree) {
            if (file.isWritten(node) && isStatementHost(node)) {
                file.tag(node, "statement");
            }
        } else if (isValue(node) && file.isWritten(node)) {
            Tree parent = parent();
            if (bindings.binds(node)) {
                file.tag(node, Hazards.ALWAYS);
            } else if (parent instanceof ExpressionStatementTree) {
                if (isInForHead(parent) && file.type(node).getKind() != TypeKind.VOID) {
                    file.tag(node, "effect");
                }
            } else if (isValueHost(node, parent)) {
                file.tag(node, "value");
            }
        }
    }

    private boolean isStatementHost(Tree node) {
        boolean isDeclaration = node instanceof VariableTree || node instanceof ClassTree;
        boolean isEscaped = !bindings.escaping.isEmpty()
                && (bindings.escaping.contains(unlabelled(node)) || around(bindings.escaping::contains) != null);
        if (isDeclaration || isEscaped || parent() instanceof LabeledStatementTree || callsConstructor(node)) {
            return false;
        } else if (node instanceof BlockTree) {
            return ((BlockTree) node).getStatements().stream().noneMatch(this::callsConstructor);
        }
        return !(node instanceof ExpressionStatementTree && isInForHead(node));
    }

    private static Tree unlabelled(Tree node) {
        return node instanceof LabeledStatementTree ? unlabelled(((LabeledStatementTree) node).getStatement()) : node;
    }

    private boolean isInForHead(Tree statement) {
        return file.end(statement) == file.end(((ExpressionStatementTree) statement).getExpression());
    }

    private boolean callsConstructor(Tree node) {
        Tree call = node instanceof ExpressionStatementTree ? ((ExpressionStatementTree) node).getExpression() : null;
        return call instanceof MethodInvocationTree
                && file.isWritten(node)
                && file.element(call).getKind() == ElementKind.CONSTRUCTOR;
    }

    private boolean isValue(Tree node) {
        if (Analysed.isName(node)) {
            return file.element(node) instanceof VariableElement;
        } else if (node instanceof NewArrayTree) {
            return ((NewArrayTree) node).getType() != null;
        }
        return VALUES.contains(node.getKind())
                || node instanceof LiteralTree
                || node instanceof UnaryTree
                || node instanceof BinaryTree
                || node instanceof CompoundAssignmentTree;
    }

    private boolean isValueHost(Tree node, Tree parent) {
        TypeMirror type = file.type(node);
        if (parent.getKind() == Kind.RETURN || isWrittenTo(node, parent) || isVoidLambda(parent)) {
            return false;
        } else if (!Analysed.isSimple(type)) {
            // A declared type is the target of each arm, as it was the original's.
            return parent instanceof AssignmentTree
                    || parent instanceof VariableTree && hasDeclaredType((VariableTree) parent);
        } else if (parent instanceof ConditionalExpressionTree) {
            // Between operands of two types, whether one is constant decides the result's.
            ConditionalExpressionTree choice = (ConditionalExpressionTree) parent;
            boolean isUniform = Analysed.name(file.type(choice.getTrueExpression()))
                    .equals(Analysed.name(file.type(choice.getFalseExpression())));
            if (!isUniform && Analysed.bare(choice.getCondition()) != node && !Analysed.isString(type)) {
                return false;
            }
        }
        return !file.isConstant(node) || !needsConstant(node, parent);
    }

    private static boolean isWrittenTo(Tree node, Tree parent) {
        Tree target = null;
        if (parent instanceof AssignmentTree) {
            target = ((AssignmentTree) parent).getVariable();
        } else if (parent instanceof CompoundAssignmentTree) {
            target = ((CompoundAssignmentTree) parent).getVariable();
        }
        return STEPS.contains(parent.getKind()) || target != null && Analysed.bare(target) == node;
    }

    private boolean isVoidLambda(Tree node) {
        return node instanceof LambdaExpressionTree
                && TypeFacts.result(file, node).getKind() == TypeKind.VOID;
    }

    private boolean hasDeclaredType(VariableTree variable) {
        Tree type = variable.getType();
        return file.isWritten(type)
                && file.element(variable).getKind() != ElementKind.ENUM_CONSTANT
                && !file.text.substring(file.start(type), file.end(type)).matches("(lombok\\.)?va[lr]");
    }

    private boolean needsConstant(Tree node, Tree parent) {
        TypeMirror target = file.type(node);
        if (parent instanceof VariableTree) {
            if (Analysed.isConstantVariable(file.element(parent))) {
                return true;
            }
            target = file.element(parent).asType();
        } else if (parent instanceof AssignmentTree) {
            target = file.type(parent);
        } else if (parent instanceof NewArrayTree && ((NewArrayTree) parent).getInitializers() != null) {
            target = ((ArrayType) file.type(parent)).getComponentType();
        } else if (parent instanceof LambdaExpressionTree
                || parent.getKind().name().matches("CASE|YIELD")) {
            return target.getKind() == TypeKind.INT;
        }
        boolean isNarrowed = NARROW.contains(Analysed.name(target))
                && target.getKind() != file.type(node).getKind();
        Tree condition = loopCondition(parent);
        return isNarrowed || file.isConstant(parent) || condition != null && Analysed.bare(condition) == node;
    }
}
