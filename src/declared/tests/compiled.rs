//! Checks on input in Java, Go and Rust.

use super::*;

#[test]
fn bean_validation() {
    demands(
        "Subject.java",
        r#"import jakarta.validation.*; import jakarta.validation.constraints.*; import java.util.List;
@Constraint(validatedBy = {}) @Size(min = 8) @interface Secret {}
@Constraint(validatedBy = Ordered.Check.class) @interface Ordered {}
record Place(@NotBlank @Size(max = 9) String city) {}
@Ordered class Subject {
  @NotNull int minutes;
  @NotNull String filter = "clear";
  @DecimalMin(value = "0", inclusive = false) double rate;
  @Secret String password;
  @Valid Place home;
  Place unchecked;
  List<@Valid Place> stops;
  List<@Email String> copies;
  String name;
  @NotNull String getName() { return name; }
  @AssertTrue boolean isShort() { return minutes < rate; }
}"#,
        "
        filter: not-null
        rate: value>0
        password: chars>=8
        home?.city: required, not-blank, chars<=9
        stops[].city: required, not-blank, chars<=9
        copies[]: is email
        name: required
        : passes(isShort)
        : passes(Ordered)",
    );
    demands(
        "A.java",
        r#"import javax.validation.constraints.Max; import org.jetbrains.annotations.NotNull;
class A { void subject(@RequestParam("n") @Max(5) @NotNull Integer count) {} }"#,
        "n: value<=5",
    );
}

#[test]
fn a_group_takes_its_own_constraints_and_those_of_groups_that_it_extends() {
    let text = "import jakarta.validation.constraints.*;
interface Draft {} interface Edit extends Default {}
record Subject(@NotNull String a, @NotNull(groups = {Draft.class, Edit.class}) String b) {}";
    let group = |name: &str| Checking { groups: vec![name.into()], ..Checking::default() };
    demands("Subject.java", text, "a: required");
    demands_when(&group("Draft"), &[("Subject.java", text)], "b: required");
    demands_when(&group("Edit"), &[("Subject.java", text)], "a: required\nb: required");
}

#[test]
fn go_tags() {
    let text = r#"package a
type Kind string
type Paging struct { Limit int `form:"limit" binding:"max=50"` }
type Place struct { City *string `binding:"required"` }
type Subject struct {
  Paging
  Name Kind `json:"title" binding:"required,oneof=a 'b c'"`
  Tags []string `validate:"gt=0,dive,min=5"`
  Home *Place `binding:"omitempty"`
  Owner int `json:"-" binding:"required"`
  Code string `valid:"length(2|4),alpha"`
}"#;
    let bound = "limit: value<=50\ntitle: required, not-empty, one-of a|b c";
    demands(
        "a.go",
        text,
        &format!(
            "{bound}
        Tags: not-empty
        Tags[]: chars>=5
        Home?.City: required
        Code: unless-empty, is alpha, chars>=2, chars<=4"
        ),
    );
    let gin = Checking { tag: Some("binding".into()), ..Checking::default() };
    demands_when(&gin, &[("a.go", text)], &format!("{bound}\nHome?.City: required"));
}

#[test]
fn ozzo_validation() {
    demands(
        "a.go",
        r#"package a
import (
  "regexp"
  validation "github.com/go-ozzo/ozzo-validation/v4"
  "github.com/go-ozzo/ozzo-validation/v4/is"
)
var long = []validation.Rule{validation.Length(2, 0)}
var zip = regexp.MustCompile("^[0-9]+$")
type Subject struct { Name string `json:"name"`; Mail, Zip string; Age int }
func (s Subject) Validate() error {
  return validation.ValidateStruct(&s,
    validation.Field(&s.Name, append([]validation.Rule{validation.Required.Error("no")}, long...)...),
    validation.Field(&s.Mail, validation.Required.When(s.Age > 1), is.Email),
    validation.Field(&s.Zip, validation.Match(zip)),
    validation.Field(&s.Age, validation.Max(9).Exclusive()))
}"#,
        "
        name: required, chars>=2
        Mail: unless-empty, is email
        Zip: unless-empty, matches ^[0-9]+$
        Age: value<9",
    );
}

#[test]
fn rust_attributes() {
    demands(
        "a.rs",
        r#"use regex::Regex;
static CODE: Lazy<Regex> = Lazy::new(|| Regex::new("^a").unwrap());
#[validate(schema(function = "is_whole"))]
struct Subject {
  #[validate(email, length(max = 9))] mail: String,
  #[garde(range(min = 1))] count: u32,
  #[validate(regex(path = *CODE))] code: Option<String>,
  #[garde(inner(length(chars, min = 2)))] tags: Vec<String>,
}"#,
        "
        mail: is email, chars<=9
        count: value>=1
        code: matches ^a
        tags[]: chars>=2
        : passes(is_whole)",
    );
}

#[test]
fn serde_demands_a_shape() {
    let shape = Checking { shape_only: true, ..Checking::default() };
    demands_when(
        &shape,
        &[(
            "a.rs",
            r#"
#[derive(Deserialize)] #[serde(rename_all = "snake_case")] enum Kind { CastIron, #[serde(rename = "au")] Gold }
#[derive(Deserialize)] struct Page { limit: Option<u8> }
#[derive(Deserialize)] struct Place { city: String }
struct Patch;
#[derive(serde::Deserialize)] #[serde(rename_all = "camelCase")]
struct Subject {
  #[validate(email)] alloy_name: String,
  #[serde(default)] count: u32,
  #[serde(skip)] id: i64,
  #[serde(flatten)] page: Page,
  kind: Option<Kind>,
  home: Option<Place>,
  own: Patch,
}"#,
        )],
        "
        alloyName: required
        count: value>=0
        limit: value>=0, value<=255
        kind: one-of au|cast_iron
        home?.city: required",
    );
    demands_when(&shape, &[("a.rs", "struct Subject { a: String }")], "");
}
