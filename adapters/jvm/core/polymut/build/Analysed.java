package polymut.build;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** One file after javac has analysed it, and the tags found for its spans so far. */
final class Analysed {
    private static final Set<String> BOXES = Set.of(
            "java.lang.Boolean",
            "java.lang.Byte",
            "java.lang.Short",
            "java.lang.Character",
            "java.lang.Integer",
            "java.lang.Long",
            "java.lang.Float",
            "java.lang.Double");

    final JavacTask task;
    final CompilationUnitTree tree;
    final String text;
    final Offsets offsets;
    final List<List<Object>> tags = new ArrayList<>();
    private final Trees trees;
    private final TreePath root;
    private final Map<Tree, Boolean> constants = new IdentityHashMap<>();

    Analysed(JavacTask task, CompilationUnitTree tree, String text) {
        this.task = task;
        this.tree = tree;
        this.text = text;
        offsets = new Offsets(text);
        trees = Trees.instance(task);
        root = new TreePath(tree);
    }

    int start(Tree node) {
        return (int) trees.getSourcePositions().getStartPosition(tree, node);
    }

    int end(Tree node) {
        return (int) trees.getSourcePositions().getEndPosition(tree, node);
    }

    /** False for what javac adds, and for what Lombok adds at the place of an annotation. */
    boolean isWritten(Tree node) {
        return node != null && start(node) >= 0 && end(node) > start(node) && text.charAt(start(node)) != '@';
    }

    void tag(Tree node, String tag) {
        if (isWritten(node)) {
            tags.add(List.of(offsets.toBytes(start(node)), offsets.toBytes(end(node)), tag));
        }
    }

    Element element(Tree node) {
        return trees.getElement(new TreePath(root, node));
    }

    TypeMirror type(Tree node) {
        TypeMirror type = trees.getTypeMirror(new TreePath(root, node));
        return type == null ? task.getTypes().getNoType(TypeKind.NONE) : type;
    }

    /** A class's full name, or a kind such as `int`, `void` or `array`. */
    static String name(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED
                ? ((TypeElement) ((DeclaredType) type).asElement())
                        .getQualifiedName()
                        .toString()
                : type.getKind().name().toLowerCase(Locale.ROOT);
    }

    static boolean isBox(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED && BOXES.contains(name(type));
    }

    static boolean isString(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED && "java.lang.String".equals(name(type));
    }

    /** Whether a conditional between two values of this type has this type, whatever its context. */
    static boolean isSimple(TypeMirror type) {
        return type.getKind().isPrimitive() || isBox(type) || isString(type);
    }

    static Tree bare(Tree node) {
        return node instanceof ParenthesizedTree ? bare(((ParenthesizedTree) node).getExpression()) : node;
    }

    static boolean isName(Tree node) {
        return node.getKind() == Tree.Kind.IDENTIFIER || node.getKind() == Tree.Kind.MEMBER_SELECT;
    }

    /** Whether it is a constant expression, as the language defines one. */
    boolean isConstant(Tree node) {
        Boolean known = constants.get(node);
        if (known == null) {
            known = findsConstant(bare(node));
            constants.put(node, known);
        }
        return known;
    }

    private boolean findsConstant(Tree node) {
        if (node instanceof BinaryTree) {
            return isConstant(((BinaryTree) node).getLeftOperand())
                    && isConstant(((BinaryTree) node).getRightOperand());
        } else if (node instanceof UnaryTree) {
            return isConstant(((UnaryTree) node).getExpression());
        } else if (node instanceof TypeCastTree) {
            return (type(node).getKind().isPrimitive() || isString(type(node)))
                    && isConstant(((TypeCastTree) node).getExpression());
        } else if (node instanceof ConditionalExpressionTree) {
            ConditionalExpressionTree choice = (ConditionalExpressionTree) node;
            return isConstant(choice.getCondition())
                    && isConstant(choice.getTrueExpression())
                    && isConstant(choice.getFalseExpression());
        } else if (isName(node)) {
            boolean isQualifiedByValue = node instanceof MemberSelectTree
                    && !(element(((MemberSelectTree) node).getExpression()) instanceof TypeElement);
            return !isQualifiedByValue && isConstantVariable(element(node));
        }
        return node instanceof LiteralTree && node.getKind() != Tree.Kind.NULL_LITERAL;
    }

    static boolean isConstantVariable(Element element) {
        return element instanceof VariableElement && ((VariableElement) element).getConstantValue() != null;
    }
}
