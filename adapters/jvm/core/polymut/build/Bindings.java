package polymut.build;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.InstanceOfTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;

/** Pattern variables. Their scope follows the flow of control, so a switch can make their names mean a field. */
final class Bindings extends Visitor {
    /** The statements whose pattern variables are used after them. */
    final Set<Tree> escaping = new HashSet<>();

    private final Set<Tree> patterns = new HashSet<>();
    private final Map<Element, Tree> declaredIn = new HashMap<>();

    Bindings(Analysed file) {
        super(file);
        if (file.text.contains("instanceof")) {
            scan(file.tree, null);
        }
    }

    @Override
    void visit(Tree node) {
        if (node.getKind() == Tree.Kind.VARIABLE
                && "BINDING_PATTERN".equals(parent().getKind().name())) {
            Tree holder = around(outer -> outer instanceof InstanceOfTree || outer instanceof StatementTree);
            if (holder instanceof InstanceOfTree) {
                patterns.add(holder);
                declaredIn.put(file.element(node), around(outer -> outer instanceof StatementTree));
            }
        } else if (node.getKind() == Tree.Kind.IDENTIFIER && !declaredIn.isEmpty()) {
            Tree statement = declaredIn.get(file.element(node));
            if (statement != null && file.start(node) >= file.end(statement)) {
                escaping.add(statement);
            }
        }
    }

    /** Whether an expression can bring a variable into scope around it. */
    boolean binds(Tree expression) {
        Tree node = Analysed.bare(expression);
        if (patterns.isEmpty()) {
            return false;
        } else if (node.getKind() == Tree.Kind.CONDITIONAL_AND || node.getKind() == Tree.Kind.CONDITIONAL_OR) {
            return binds(((BinaryTree) node).getLeftOperand()) || binds(((BinaryTree) node).getRightOperand());
        }
        return node.getKind() == Tree.Kind.LOGICAL_COMPLEMENT
                ? binds(((UnaryTree) node).getExpression())
                : patterns.contains(node);
    }
}
