package polymut.build;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.Tree;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/** Tags spans with what operators can ask of their types. docs/runners/java.md lists the tags. */
final class TypeFacts extends Visitor {
    TypeFacts(Analysed file) {
        super(file);
    }

    @Override
    void visit(Tree node) {
        if (node instanceof ReturnTree) {
            tagResult(node, function());
        } else if (node instanceof LambdaExpressionTree) {
            tagResult(((LambdaExpressionTree) node).getBody(), node);
        } else if (node instanceof ExpressionTree) {
            tagType(node);
        }
    }

    private void tagType(Tree node) {
        TypeMirror type = file.type(node);
        if (type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID) {
            file.tag(node, Analysed.name(type));
        } else if (Analysed.isSimple(type)) {
            file.tag(node, Analysed.isBox(type) ? "boxed" : "string");
        }
        if (file.isConstant(node)) {
            file.tag(node, "constant");
        }
        Element named = node.getKind() == Tree.Kind.IDENTIFIER ? file.element(node) : null;
        if (named instanceof VariableElement && !named.getKind().isField() && type.getKind() == TypeKind.INT) {
            file.tag(node, "int-local");
        }
    }

    private void tagResult(Tree node, Tree function) {
        TypeMirror type = result(file, function);
        file.tag(
                node,
                "returns:"
                        + Analysed.name(
                                type.getKind() == TypeKind.NONE
                                        ? type
                                        : file.task.getTypes().erasure(type)));
    }

    /** The type that a method or a lambda returns. */
    static TypeMirror result(Analysed file, Tree function) {
        Types types = file.task.getTypes();
        if (!(function instanceof LambdaExpressionTree)) {
            return ((ExecutableElement) file.element(function)).getReturnType();
        } else if (file.type(function) instanceof DeclaredType) {
            DeclaredType target = (DeclaredType) file.type(function);
            for (ExecutableElement method :
                    ElementFilter.methodsIn(file.task.getElements().getAllMembers((TypeElement) target.asElement()))) {
                if (method.getModifiers().contains(Modifier.ABSTRACT)
                        && !method.toString().matches("equals\\(java.lang.Object\\)|hashCode\\(\\)|toString\\(\\)")) {
                    return ((ExecutableType) types.asMemberOf(target, method)).getReturnType();
                }
            }
        }
        return types.getNoType(TypeKind.NONE);
    }
}
