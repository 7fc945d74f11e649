//! Checks on input in JavaScript and TypeScript.

use super::*;

#[test]
fn zod_is_followed_through_constants_functions_and_reshaping() {
    demands("a.ts", "import { z } from 'zod';
const MAX = 2 * 40;
const id = () => z.uuid();
const base = z.object({ title: z.string().trim().min(1).max(MAX), secret: z.string(), due: z.date().min(now).optional() });
const subject = z.object({
  ...base.omit({ secret: true }).shape,
  again: base.shape.title,
  owner: id().nullable(),
  kind: z.union([z.literal('a'), z.literal('b')]).default('a'),
  page: z.coerce.number().gt(0).catch(1),
  size: z.string().transform(Number).pipe(z.number().max(3)).optional(),
  free: z.any().refine(ok),
  mails: z.email().array().nonempty(),
}).refine((it) => it.title === it.again).refine(isFree);", "
        title: required, not-blank, chars<=80
        again: required, not-blank, chars<=80, same-as title
        owner: required, is uuid
        kind: one-of a|b
        mails: required, not-empty
        mails[]: is email
        : passes(isFree)");
}

#[test]
fn an_optional_object_requires_its_fields_only_when_given() {
    demands("a.ts", "import * as z from 'zod/v4';
const place = z.object({ city: z.string() });
const subject = z.object({ body: z.object({ home: place, work: place.optional(), last: place.nullable(), old: place.partial().optional() }) });", "
        home: required
        home.city: required
        work?.city: required
        last: required
        last?.city: required");
}

#[test]
fn joi() {
    demands(
        "a.js",
        "const { Joi, Segments } = require('celebrate');
const subject = { [Segments.BODY]: Joi.object().keys({
  email: Joi.string().required().email(),
  role: Joi.string().valid(...['x', 'y']),
  bio: Joi.string().min(3).allow('', null),
  name: Joi.string().pattern(/[0-9]/, { invert: true }),
  size: Joi.number().min(1).allow(-1).required(),
  vat: Joi.string().max(9).when('role', { is: 'x', then: Joi.optional() }).required(),
  again: Joi.any().valid(Joi.ref('email')),
  id: Joi.forbidden(),
}) };",
        "
        email: required, is email
        role: one-of x|y
        bio: unless-empty, chars>=3
        name: not-empty, avoids [0-9]
        size: required
        again: same-as email
        id: absent",
    );
    demands(
        "a.js",
        "const Joi = require('joi').extend(dates); const subject = Joi.object({ n: \
         Joi.number().max(2) })",
        "n: is number, value<=2",
    );
}

#[test]
fn yup_valibot_and_typebox() {
    demands("a.ts", "import { object, string, ref } from 'yup';
const subject = object({ pin: string().length(4), name: string().required(), again: string().oneOf([ref('pin'), null]) })", "
        pin: chars=4
        name: required, not-empty
        again: same-as pin");
    demands("a.ts", "import * as v from 'valibot';
const subject = v.omit(v.object({ name: v.optional(v.pipe(v.string(), v.maxLength(9))), kind: v.picklist(['a']), id: v.string() }), ['id'])", "
        name: chars<=9
        kind: required, one-of a");
    demands("a.ts", "import { Type } from '@sinclair/typebox';
const subject = Type.Intersect([Type.Object({ age: Type.Integer({ minimum: 18 }) }),
  Type.Partial(Type.Object({ tags: Type.Array(Type.String({ maxLength: 3 }), { maxItems: 2 }) }))])", "
        age: required, is int, value>=18
        tags: items<=2
        tags[]: chars<=3");
}

#[test]
fn a_fastify_schema_has_sections() {
    demands("a.ts", "import S from 'fluent-json-schema';
const body = { required: ['code', 'size'], properties: { code: { type: 'string', pattern: '^x' }, size: { default: 1, max: 3 } } };
const subject = { tags: ['a'], body, response: { 200: body },
  querystring: S.object().prop('q', S.string().minLength(2)).required().prop('r', S.string()) }", "
        code: required, matches ^x
        q: required, chars>=2");
}

#[test]
fn express_validator() {
    demands("a.js", "const { body, oneOf, checkSchema } = require('express-validator');
const mail = () => body('mail').isEmail();
const common = [body('name').not().isEmpty(), body('x').not().isEmail()];
const subject = [...common, body('name').trim().isLength({ max: 20 }), mail().optional({ values: 'falsy' }),
  body('lines.*.count').isInt({ min: 1 }), body('code').notEmpty().custom(isFree).if(a).isUUID().optional(),
  oneOf([body('a').exists(), body('b').exists()]),
  checkSchema({ role: { in: ['body'], isIn: { options: [['x']], negated: true }, isLength: { options: { min: 2 } } } })];", "
        name: required, not-empty, chars<=20
        mail: unless-empty, is email
        lines[].count: is int, value>=1
        code: not-empty, passes(isFree)
        : either a|b
        role: chars>=2, none-of x");
    demands(
        "a.js",
        "import { query } from 'express-validator'; const subject = query('n').isInt();",
        "n: is int",
    );
}

#[test]
fn a_look_alike_declares_nothing() {
    demands(
        "a.ts",
        "import * as z from 'zodiac'; const subject = z.object({ a: z.string().max(3) })",
        "",
    );
    demands("a.ts", "import { Max } from './charts'; class Subject { @Max(3) a: number }", "");
}

const DTOS: &str = "import * as v from 'class-validator'; import { Type } from 'class-transformer';
import { PartialType, OmitType, PickType, IntersectionType } from '@nestjs/mapped-types';
class Place { @v.IsNotEmpty() city: string }
class Base {
  @v.Length(2, 9) name: string;
  @v.ValidateIf(o => o.a) @v.Min(1) b: number;
  @v.IsOptional() @v.MaxLength(3, { each: true }) tags: string[];
  @v.IsOptional() @v.ValidateNested() @Type(() => Place) place: Place;
  @v.IsInt({ groups: ['edit'] }) id: number;
}";

#[test]
fn class_validator_and_mapped_types() {
    let subject = |rest: &str| format!("{DTOS}\nclass Subject extends {rest}");
    demands(
        "a.ts",
        &subject("Base { @v.Min(0) price: number = 1; @v.IsArray() tags: string[] }"),
        "
        name: required, chars>=2, chars<=9
        place?.city: required, not-empty
        price: value>=0",
    );
    demands(
        "a.ts",
        &subject("PartialType(OmitType(Base, ['place'] as const)) { @v.IsString() name: string }"),
        "tags[]: chars<=3",
    );
    demands(
        "a.ts",
        &subject("IntersectionType(PickType(Base, ['name']), Place) {}"),
        "
        name: required, chars>=2, chars<=9
        city: required, not-empty",
    );
    let edit = Checking { groups: vec!["edit".into()], ..Checking::default() };
    demands_when(&edit, &[("a.ts", &subject("Base {}"))], "id: required, is int");
}

#[test]
fn nest_pipes() {
    demands(
        "a.ts",
        "import { Body, Param, ParseIntPipe } from '@nestjs/common'; import { z } from 'zod';
const order = z.object({ code: z.string() });
class C { subject(@Param('id', ParseIntPipe) id, @Body(new Checked(order)) body) {} }",
        "
        id: is int
        code: required",
    );
}

#[test]
fn the_meaning_follows_the_limit_and_not_its_spelling() {
    let meaning = |field: &str| {
        let text =
            format!("import z from 'zod'; const N = 5; const subject = z.object({{ a: {field} }})");
        checks(&[("a.ts", &text)], &Checking::default()).remove(0).meaning
    };
    assert_eq!(meaning("z.string().email().max(5)"), meaning("z.string().max(N, 'long').email()"));
    assert_ne!(meaning("z.string().max(5)"), meaning("z.string().max(6)"));
}
