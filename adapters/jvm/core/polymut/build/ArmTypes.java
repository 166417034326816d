package polymut.build;

import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Finds the arms whose type is not their original's. They compile, and widen or unbox it with no switch on. */
final class ArmTypes extends Visitor {
    private final List<Integer> misfits = new ArrayList<>();

    private ArmTypes(Analysed file) {
        super(file);
    }

    /** Their places in a woven file. */
    static List<Integer> misfits(Analysed file) {
        ArmTypes finder = new ArmTypes(file);
        finder.scan(file.tree, null);
        return finder.misfits;
    }

    @Override
    void visit(Tree node) {
        if (isArm(node)) {
            Tree original = node;
            while (isArm(original)) {
                original = ((ConditionalExpressionTree) original).getFalseExpression();
            }
            Tree mutant = ((ConditionalExpressionTree) node).getTrueExpression();
            TypeMirror wanted = file.type(Analysed.bare(original));
            TypeMirror found = file.type(Analysed.bare(mutant));
            if (Analysed.isSimple(wanted)
                    && found.getKind() != TypeKind.ERROR
                    && !Analysed.name(wanted).equals(Analysed.name(found))) {
                misfits.add(file.start(mutant));
            }
        }
    }

    private boolean isArm(Tree node) {
        Tree condition =
                node instanceof ConditionalExpressionTree ? ((ConditionalExpressionTree) node).getCondition() : null;
        return condition instanceof MethodInvocationTree
                && file.text.startsWith("polymut.Switches.on(", file.start(condition));
    }
}
