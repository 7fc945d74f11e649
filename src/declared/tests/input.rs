//! Checks on input.

use super::super::*;
use super::program;
use crate::ir::DeclKind;

/// The checks of the class, schema or function called `Subject` or `subject`.
fn checks(files: &[(&str, &str)]) -> Vec<Check> {
    let program = &program(files);
    let mut decls = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |id| file.decl(id)));
    let subject = decls.find(|decl| program[*decl].name.eq_ignore_ascii_case("subject")).unwrap();
    match program[subject].kind {
        DeclKind::Class => checks_of_type(program, subject, &Checking::default()),
        DeclKind::Variable => {
            checks_of_schema(program, subject.file.node(program[subject].body.unwrap()))
        }
        _ => (0..program[subject].params.len())
            .flat_map(|at| checks_of_param(program, subject, at))
            .collect(),
    }
}

#[track_caller]
fn rejects(path: &str, text: &str, expected: &[&str]) {
    let found: Vec<String> = checks(&[(path, text)])
        .into_iter()
        .map(|check| crate::phrase::demands::violation(&check))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn zod_is_followed_through_constants_and_reshaping() {
    rejects("a.ts", "import { z } from 'zod';
const MAX = 2 * 40;
const base = z.object({ title: z.string().min(1).max(MAX), secret: z.string(), due: z.date().min(now).optional() });
const subject = base.omit({ secret: true }).extend({
  kind: z.enum(['a', 'b']).default('a'),
  lines: z.array(z.object({ count: z.number().int().positive() })).max(5),
  note: z.string().min(9).or(z.literal('')),
});", &[
        "the title is missing, empty or longer than 80 characters",
        "the kind is not `a` or `b`",
        "the lines are missing or have more than 5 items",
        "a line's count is missing, at most 0 or not a whole number",
    ]);
}

#[test]
fn joi_and_yup_require_nothing_unless_told() {
    rejects("a.js", "const Joi = require('joi');
const subject = { body: Joi.object().keys({ email: Joi.string().required().email(), role: Joi.string().valid('x', 'y'), bio: Joi.string() }) };",
        &["the email is missing or not a valid email address", "the role is not `x` or `y`"]);
    rejects(
        "a.ts",
        "import * as yup from 'yup'; const subject = yup.object({ pin: yup.string().length(4) })",
        &["the pin is not 4 characters long"],
    );
}

#[test]
fn valibot_typebox_and_json_schema() {
    rejects(
        "a.ts",
        "import * as v from 'valibot'; const subject = v.object({ name: v.optional(v.pipe(v.string(), v.maxLength(9))) })",
        &["the name is longer than 9 characters"],
    );
    rejects(
        "a.ts",
        "import { Type } from '@sinclair/typebox'; const subject = Type.Object({ age: Type.Integer({ minimum: 18 }) })",
        &["the age is missing, less than 18 or not a whole number"],
    );
    rejects(
        "a.ts",
        "const subject = { schema: { body: { required: ['code'], properties: { code: { type: 'string', pattern: '^x' } } } } }",
        &["the code is missing or does not match `^x`"],
    );
}

#[test]
fn express_validator_chains_add_up() {
    rejects("a.js", "const { body } = require('express-validator');
const subject = [body('name').not().isEmpty(), body('name').trim().isLength({ max: 20 }), body('x').not().isEmail()];",
        &["the name is missing, empty or longer than 20 characters"]);
}

#[test]
fn a_look_alike_declares_nothing() {
    rejects(
        "a.ts",
        "import * as q from 'builder'; const subject = q.object({ a: q.string().max(3) })",
        &[],
    );
    rejects("a.ts", "import { Max } from './charts'; class Subject { @Max(3) a: number }", &[]);
    rejects("a.py", "class Subject:\n    a: int\n", &[]);
    rejects("a.py", "from uuid import UUID\ndef subject(request, code: UUID): pass\n", &[]);
}

#[test]
fn class_validator_and_mapped_types() {
    rejects("a.ts", "import { Length, IsOptional, Min, ValidateIf } from 'class-validator'; import { PartialType } from '@nestjs/mapped-types';
class Base { @Length(2, 9) name: string; @ValidateIf(o => o.a) @Min(1) b: number }
class Subject extends PartialType(Base) { @Min(0) price: number }",
        &["the name is shorter than 2 characters or longer than 9 characters", "the price is missing or less than 0"]);
    rejects(
        "a.ts",
        "import { Param, ParseIntPipe } from '@nestjs/common'; class C { subject(@Param('id', ParseIntPipe) id) {} }",
        &["the id is not a whole number"],
    );
}

#[test]
fn pydantic_fields_and_fastapi_parameters() {
    rejects(
        "a.py",
        "from pydantic import BaseModel, EmailStr, Field, constr
Days = Annotated[int, Field(gt=0)]
class Base(BaseModel):
    email: EmailStr
    note: str | None = Field(None, max_length=5)
class Subject(Base):
    length: Days = 1
    code: constr(min_length=3)
    kind: Literal['a', 'b'] = 'a'
    free: int = 0
",
        &[
            "the email is missing or not a valid email address",
            "the note is longer than 5 characters",
            "the length is at most 0",
            "the code is missing or shorter than 3 characters",
            "the kind is not `a` or `b`",
        ],
    );
    rejects(
        "a.py",
        "from fastapi import Query\ndef subject(q: str, limit: int = Query(10, le=100)): pass\n",
        &["the limit is greater than 100"],
    );
}

#[test]
fn python_forms_and_serializers() {
    rejects(
        "a.py",
        "from marshmallow import Schema, fields, validate
class Subject(Schema):
    id = fields.Int(dump_only=True, required=True)
    age = fields.Int(required=True, validate=validate.Range(min=0, min_inclusive=False))
",
        &["the age is missing or at most 0"],
    );
    rejects(
        "a.py",
        "from django.db import models
from rest_framework import serializers
class Desk(models.Model):
    label = models.CharField(max_length=8)
    hidden = models.CharField(max_length=2)
class Subject(serializers.ModelSerializer):
    floor = serializers.IntegerField(min_value=1, required=False)
    class Meta:
        model = Desk
        fields = ['label', 'floor']
",
        &["the label is missing or longer than 8 characters", "the floor is less than 1"],
    );
    rejects(
        "a.py",
        "from wtforms import Form, StringField, validators as v
class Subject(Form):
    site = StringField('Site', [v.Optional(), v.URL()])
",
        &["the site is not empty and is not a valid URL"],
    );
}

#[test]
fn hooks_are_those_that_the_library_calls() {
    let program = program(&[(
        "a.py",
        "from django import forms
class F(forms.Form):
    def clean(self): pass
    def clean_name(self): pass
    def cleanup(self): pass
    def validate_name(self): pass
",
    )]);
    let class = program.file_ids().next().unwrap().decl(crate::ir::DeclId(1));
    let hooks = validators_of_type(&program, class);
    assert_eq!(
        hooks.iter().map(|hook| &program[hook.function].name).collect::<Vec<_>>(),
        ["clean", "clean_name"]
    );
}

#[test]
fn bean_validation_go_tags_and_rust_attributes() {
    rejects("Subject.java", "import jakarta.validation.constraints.*;
record Subject(@NotBlank @Size(max = 9) String name, @DecimalMin(value = \"0\", inclusive = false) double rate,
  @NotNull(groups = Update.class) Long id) {}",
        &["the name is missing, blank or longer than 9 characters", "the rate is at most 0"]);
    rejects(
        "a.go",
        "package a
type Paging struct { Limit int `form:\"limit\" binding:\"max=50\"` }
type Subject struct {
  Paging
  Name string `json:\"title\" binding:\"required,max=9\"`
  Tags []string `validate:\"max=2,dive,min=5\"`
}",
        &[
            "the limit is greater than 50",
            "the title is missing, empty or longer than 9 characters",
            "the tags have more than 2 items",
        ],
    );
    rejects(
        "a.rs",
        "struct Subject { #[validate(email, length(max = 9))] mail: String, #[garde(range(min = 1))] count: u32 }",
        &[
            "the mail is longer than 9 characters or not a valid email address",
            "the count is less than 1",
        ],
    );
}

#[test]
fn the_meaning_follows_the_limit_and_not_its_spelling() {
    let meaning = |field: &str| {
        let text =
            format!("import z from 'zod'; const N = 5; const subject = z.object({{ a: {field} }})");
        checks(&[("a.ts", &text)]).remove(0).meaning
    };
    assert_eq!(meaning("z.string().email().max(5)"), meaning("z.string().max(N, 'long').email()"));
    assert_ne!(meaning("z.string().max(5)"), meaning("z.string().max(6)"));
}
