//! Which error handlers a route gets, and the routes that could not be read.

use super::Project;

#[test]
fn advice_comes_from_the_modules_that_an_app_depends_on() {
    let project = Project::new(&[
        (
            "shop/build.gradle",
            r#"dependencies {
  implementation project(':core')
}"#,
        ),
        (
            "core/build.gradle",
            r#"dependencies {
  api(project(":web-base"))
}"#,
        ),
        ("web-base/build.gradle", r#""#),
        ("other/build.gradle", r#""#),
        (
            "shop/Shop.java",
            r#"
package shop;
import org.springframework.web.bind.annotation.*;
@RestController class Shop { @GetMapping("/a") void a() {} }
@ControllerAdvice(basePackages = "office") class Office { @ExceptionHandler void on(Exception e) {} }
@ControllerAdvice class Usual extends ResponseEntityExceptionHandler {}
"#,
        ),
        (
            "web-base/Shared.java",
            r#"import org.springframework.web.bind.annotation.*;
@ControllerAdvice class Shared { @ExceptionHandler void on(Exception e) {} }"#,
        ),
        (
            "other/Foreign.java",
            r#"import org.springframework.web.bind.annotation.*;
@ControllerAdvice class Foreign { @ExceptionHandler void on(Exception e) {} }"#,
        ),
    ]);
    assert_eq!(project.catchers("GET /a"), "Shared");
    let advice = project.entry("GET /a").advice.iter().map(|it| project.program[*it].name.as_str());
    assert_eq!(advice.collect::<Vec<_>>(), ["Usual", "Shared"]);
}

#[test]
fn a_mapper_in_a_maven_module_serves_its_users() {
    let project = Project::new(&[
        (
            "a/pom.xml",
            r#"<project><artifactId>a</artifactId><dependencies><dependency>
<groupId>g</groupId><artifactId>b</artifactId></dependency></dependencies></project>"#,
        ),
        ("b/pom.xml", r#"<project><artifactId>b</artifactId></project>"#),
        (
            "a/A.java",
            r#"import jakarta.ws.rs.*;
@Path("/a") class A { @GET void a() {} }"#,
        ),
        (
            "b/B.java",
            r#"import jakarta.ws.rs.ext.*;
class B implements ExceptionMapper<Exception> { void toResponse(Exception e) {} }"#,
        ),
    ]);
    assert_eq!(project.catchers("GET /a"), "B");
}

#[test]
fn flask_handlers_for_a_status_or_the_whole_app() {
    let project = Project::new(&[(
        "app.py",
        r#"
from flask import Blueprint, Flask
app = Flask(__name__)
errors = Blueprint("errors", __name__)
@errors.app_errorhandler(422)
def invalid(error): ...
@errors.errorhandler(KeyError)
def local(error): ...
@app.get("/a")
def a(): ...
app.register_blueprint(errors)
"#,
    )]);
    assert_eq!(project.catchers("GET /a"), "invalid:422");
}

#[test]
fn rocket_catchers_keep_to_their_base() {
    let project = Project::new(&[(
        "src/main.rs",
        r#"
use rocket::{catch, catchers, get, routes};
#[get("/a")] fn a() {}
#[catch(404)] fn lost() {}
#[catch(default)] fn any() {}
fn main() {
    rocket::build().mount("/", routes![a]).mount("/api", routes![a])
        .register("/", catchers![lost]).register("/api", catchers![any]);
}
"#,
    )]);
    assert_eq!(project.catchers("GET /a"), "lost:404");
    assert_eq!(project.catchers("GET /api/a"), "any lost:404");
}

#[test]
fn a_mapping_outside_a_controller_is_unread_but_a_client_is_not() {
    let project = Project::new(&[(
        "A.java",
        r#"import org.springframework.web.bind.annotation.*;
interface Client { @GetMapping("/far") String far(); }
class Forgotten { @GetMapping("/near") String near() { return ""; } }
"#,
    )]);
    let lines: Vec<_> = project.points.unread.iter().map(|it| it.line).collect();
    assert_eq!(lines, [Some(3)]);
}
