//! PIT's block in pom.xml, and its mutations.xml.

use super::{converted, places, read, run_in_place};
use crate::support::{Project, text};

const CART: &str = "package shop;
import java.util.List;
public class Cart {
    static boolean isLarge(int size, List<String>[] lists, String... names) {
        return size >= 10;
    }
    int skipped(int a) {
        return a + 1;
    }
    static class Line {
        Line(int a) {
            System.out.println(a < 1 || Boolean.getBoolean(\"b\"));
        }
    }
}
";

fn with_config(config: &str) -> Project {
    let project = crate::maven::project();
    let plugin = format!(
        "<plugin><groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><configuration>{config}</configuration></plugin>"
    );
    let profile = format!(
        "<profiles><profile><id>pit</id><build><plugins>{plugin}</plugins></build></profile></profiles></project>"
    );
    let pom = read(&project, "pom.xml").replace("</project>", &profile);
    project
        .write("pom.xml", pom.replace("</properties>", "<least>${gate}</least><gate>67</gate></properties>"));
    project.write("src/main/java/shop/Cart.java", CART);
    project
        .write("src/main/java/other/Tool.java", "package other; class Tool { int f(int a) { return a; } }");
    project
}

#[test]
fn a_run_has_its_classes_tests_gate_and_file() {
    let project = with_config(
        "<targetClasses><param>shop.*</param></targetClasses> <excludedMethods>skip*, &lt;init&gt;</excludedMethods>
        <targetTests><param>shop.*Test</param></targetTests> <excludedTestClasses><param>*Slow*</param></excludedTestClasses>
        <mutationThreshold>${least}</mutationThreshold> <outputFormats><param>XML</param></outputFormats>",
    );
    for (name, size) in [("CartTest", 30), ("SlowTest", 10)] {
        let body =
            format!("if (!Cart.isLarge({size}, null) || Cart.isLarge(1, null)) throw new AssertionError();");
        let test =
            format!("package shop; class {name} {{ @org.junit.jupiter.api.Test void sizes() {{ {body} }} }}");
        project.write(format!("src/test/java/shop/{name}.java"), test);
    }
    // Two of three are 67% to PIT.
    let output = run_in_place(&project, 0);
    assert!(text(&output.stdout).contains("Mutation score 66.67%"), "{}", text(&output.stdout));
    assert!(!read(&project, "reports/mutation/mutation.json").contains(r#""judgedBy":"plain""#));
    let xml = read(&project, "target/pit-reports/mutations.xml");
    assert_eq!(
        roxmltree::Document::parse(&xml)
            .unwrap()
            .root_element()
            .children()
            .filter(|it| it.is_element())
            .count(),
        3
    );
    insta::assert_snapshot!("mutations", xml);
}

#[test]
fn mutators_are_chosen_by_group_and_name() {
    let project = with_config(
        "<targetClasses>shop.Cart$Line</targetClasses> <avoidCallsTo>org.slf4j</avoidCallsTo>
        <mutators><m>DEFAULTS</m><m>-VOID_METHOD_CALLS</m><m>INLINE_CONSTS</m></mutators>",
    );
    let run = project.list(&[]);
    let names = ["CONDITIONALS_BOUNDARY", "REMOVE_CONDITIONALS_EQUAL_ELSE", "REMOVE_CONDITIONALS_ORDER_ELSE"];
    assert_eq!(places(&run), names.map(|name| format!("src/main/java/shop/Cart.java:12:{name}")));
    // On the left of `||`, the jump is taken when the comparison holds.
    run.mutant(r#"System.out.println(true || Boolean.getBoolean("b"));"#);
    run.mutant("System.out.println(a < 1 || false);");
    assert!(
        run.stderr.contains("`mutators: INLINE_CONSTS` is not")
            && run.stderr.contains("`avoidCallsTo` is not")
    );

    let named = project.list(&["--mutate", "src/main/java/other"]);
    assert_eq!(places(&named), ["src/main/java/other/Tool.java:1:PRIMITIVE_RETURNS"]);
    converted(&project);
}
