package polymut.build;

import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.TreeScanner;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/** Visits each node of an analysed file but its annotations, and knows the nodes around it. */
abstract class Visitor extends TreeScanner<Void, Void> {
    final Analysed file;
    private final Deque<Tree> ancestors = new ArrayDeque<>();

    Visitor(Analysed file) {
        this.file = file;
    }

    abstract void visit(Tree node);

    @Override
    public Void scan(Tree node, Void unused) {
        if (node != null && node.getKind() != Tree.Kind.ANNOTATION && node.getKind() != Tree.Kind.IMPORT) {
            visit(node);
            ancestors.push(node);
            super.scan(node, unused);
            ancestors.pop();
        }
        return null;
    }

    /** The nearest node around the visited one that meets a test, or null. */
    Tree around(Predicate<Tree> test) {
        for (Tree outer : ancestors) {
            if (test.test(outer)) {
                return outer;
            }
        }
        return null;
    }

    /** The node around the visited one, parentheses aside. */
    Tree parent() {
        return around(outer -> outer.getKind() != Tree.Kind.PARENTHESIZED);
    }

    Tree function() {
        return around(outer -> outer.getKind() == Tree.Kind.METHOD || outer.getKind() == Tree.Kind.LAMBDA_EXPRESSION);
    }

    /** The condition, if the node is a loop that has one. */
    static Tree loopCondition(Tree node) {
        if (node instanceof WhileLoopTree) {
            return ((WhileLoopTree) node).getCondition();
        } else if (node instanceof DoWhileLoopTree) {
            return ((DoWhileLoopTree) node).getCondition();
        }
        return node instanceof ForLoopTree ? ((ForLoopTree) node).getCondition() : null;
    }
}
