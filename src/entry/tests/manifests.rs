//! The versions of packages, as each kind of manifest spells them.

use super::Project;
use crate::link::FileId;

fn version(files: &[(&str, &str)], package: &str) -> Option<(u32, u32)> {
    let program = Project::new(files).program;
    assert!(program.depends_on(FileId(0), package));
    assert!(!program.depends_on(FileId(0), "absent"));
    program.version_of(FileId(0), package)
}

#[test]
fn the_lowest_allowed_version_counts() {
    let npm =
        [("package.json", r#"{"dependencies": {"a": "5.x || ^4.17.1", "b": "*"}}"#), ("a.js", "")];
    assert_eq!((version(&npm, "a"), version(&npm, "b")), (Some((4, 17)), None));
    let pip =
        [("requirements.txt", "Flask_Login[x] <1, >= 0.6 ; python_version > '3'"), ("a.py", "")];
    assert_eq!(version(&pip, "flask-login"), Some((0, 6)));
    let go = [("go.mod", "module m\nrequire example.com/web/v4 v4.11.2"), ("a.go", "package a")];
    assert_eq!(version(&go, "example.com/web"), Some((4, 11)));
}

#[test]
fn a_workspace_or_parent_supplies_a_version() {
    let cargo = [
        ("Cargo.toml", "[workspace.dependencies]\nactix-web = '4.9'"),
        ("a/Cargo.toml", "[dependencies]\nactix-web.workspace = true"),
        ("a/src/lib.rs", ""),
    ];
    assert_eq!(version(&cargo, "actix_web"), Some((4, 9)));
    let parent = "<project><parent><groupId>g</groupId><version>3.2.1</version>\
        <artifactId>spring-boot-starter-parent</artifactId></parent></project>";
    let maven = [("pom.xml", parent), ("a/pom.xml", "<project/>"), ("a/A.java", "")];
    assert_eq!(version(&maven, "spring-boot"), Some((3, 2)));
    let gradle =
        [("build.gradle", "id 'org.springframework.boot' version '2.7.1'"), ("A.java", "")];
    assert_eq!(version(&gradle, "spring-boot"), Some((2, 7)));
}
