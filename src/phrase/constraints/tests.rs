//! Declared rules in words: constraints on stored entities, and checks on input.

use super::blocks;
use crate::declared::Checking;
use crate::declared::tests::{checks, program};
use crate::phrase::demands::violation;

#[track_caller]
fn states(files: &[(&str, &str)], expected: &[&str]) {
    let blocks = blocks(&program(files));
    let found: Vec<String> =
        blocks.iter().map(|b| format!("{}: {}", b.id, b.description)).collect();
    assert_eq!(found, expected);
}

#[test]
fn django_says_what_binds_only_on_validation() {
    states(
        &[(
            "a.py",
            "from django.db import models
class Booking(models.Model):
    KINDS = [('d', 'Day'), ('n', 'Night')]
    desk = models.ForeignKey('office.Desk', on_delete=models.PROTECT)
    kind = models.CharField(max_length=1, choices=KINDS)
    day = models.DateField()
    class Meta:
        unique_together = ('desk', 'day')
        constraints = [models.CheckConstraint(check=models.Q(seats__gt=0), name='s')]
",
        )],
        &[
            "Booking.desk: A desk SHALL NOT be deleted while it has bookings.",
            "Booking.kind: When validated, a booking's kind SHALL be `d` or `n`.",
            "Booking.desk+day: No two bookings SHALL have the same desk and day.",
            "Booking.seats: A booking's seats SHALL be greater than 0.",
        ],
    );
}

#[test]
fn a_model_and_its_table_are_stated_once() {
    states(
        &[
            (
                "a.py",
                "import sqlalchemy as sa
class Loan(Base):
    __tablename__ = 'loans'
    id = sa.Column(sa.Integer, primary_key=True)
    code = sa.Column(sa.String(12), unique=True)
    title = sa.Column(sa.String(255), nullable=False)
    member_id = sa.Column(sa.ForeignKey('members.id', ondelete='CASCADE'))
",
            ),
            (
                "db/schema.sql",
                "CREATE TABLE loans (code varchar(12) UNIQUE,
            days int CHECK (days BETWEEN 1 AND 30),
            member_id int REFERENCES members ON DELETE CASCADE);",
            ),
        ],
        &[
            "Loan.code: A loan's code SHALL be unique and at most 12 characters long.",
            "Loan.member_id: Deleting a member SHALL delete its loans.",
            "Loan.days: A loan's days SHALL be from 1 to 30.",
        ],
    );
}

#[test]
fn migrations_are_replayed_in_order() {
    states(&[
        ("migrations/10_later.sql", "ALTER TABLE seats DROP CONSTRAINT seats_label_key,
            DROP COLUMN price;
            ALTER TABLE seats RENAME COLUMN state TO status; ALTER TYPE s ADD VALUE 'sold'; DROP TABLE old;
            CREATE UNIQUE INDEX i ON seats (lower(code)) WHERE deleted_at IS NULL;
-- +goose Down
DROP TABLE seats;"),
        ("migrations/9_first.down.sql", "DROP TABLE seats;"),
        ("migrations/9_first.sql", "CREATE TYPE s AS ENUM ('free'); CREATE TABLE old (a int UNIQUE);
            CREATE TABLE seats (label text UNIQUE, price int CHECK (price > 0), state s, code text, CHECK (opens < closes));"),
    ], &[
        "Seat.status: A seat's status SHALL be `free` or `sold`.",
        "Seat.opens+closes: A seat SHALL satisfy `opens < closes`.",
        "Seat.code: A seat's code SHALL be unique regardless of case among those where \
         `deleted_at IS NULL`.",
    ]);
}

#[test]
fn dated_migrations_of_two_styles_and_one_dialect_of_several() {
    states(
        &[
            ("db/mysql/schema.sql", "CREATE TABLE tags (other int UNIQUE);"),
            (
                "db/postgres/2017-09-23-182408_b/up.sql",
                "ALTER TABLE tags ADD CHECK (char_length(name) <= 20);",
            ),
            ("db/postgres/20140924113530_a/up.sql", "CREATE TABLE tags (name text);"),
        ],
        &["Tag.name: A tag's name SHALL be at most 20 characters long."],
    );
}

#[test]
fn prisma() {
    states(&[("schema.prisma", "model Post {\n id Int @id\n slug String @unique // why\n state State
 author User? @relation(fields: [authorId], references: [id], onDelete: SetNull)\n @@unique([authorId, title])\n}
enum State {\n DRAFT\n LIVE\n}\n")], &[
        "Post.slug: A post's slug SHALL be unique.",
        "Post.state: A post's state SHALL be `DRAFT` or `LIVE`.",
        "Post.author: Deleting a user SHALL clear the author of the posts that refer to it.",
        "Post.authorId+title: No two posts SHALL have the same author and title.",
    ]);
}

#[test]
fn typeorm_mongoose_sequelize_and_drizzle() {
    states(
        &[(
            "a.ts",
            "@Entity() class Pet { @Column({ unique: true }) chip: string; @Column() name: string;
        @ManyToOne(() => Owner, { onDelete: 'CASCADE' }) owner: Owner }",
        )],
        &[
            "Pet.chip: A pet's chip SHALL be unique.",
            "Pet.owner: Deleting an owner SHALL delete its pets.",
        ],
    );
    states(&[("a.js", "const mongoose = require('mongoose');
        const s = new mongoose.Schema({ age: { type: Number, min: [0, 'low'] }, name: { type: String, required: true } });
        s.index({ a: 1, b: 1 }, { unique: true }); mongoose.model('Pet', s)")],
        &["Pet.age: When validated, a pet's age SHALL be at least 0.",
          "Pet.a+b: No two pets SHALL have the same a and b."]);
    states(
        &[(
            "a.js",
            "module.exports = (sequelize, T) => sequelize.define('pet', { mail: { \
             type: T.STRING, unique: true, validate: { isEmail: true } } })",
        )],
        &["Pet.mail: A pet's mail SHALL be unique; when validated, it SHALL also \
             be a valid email address."],
    );
    states(&[("a.ts", "import { pgTable, varchar } from 'drizzle-orm/pg-core';
        const pets = pgTable('pets', { chip: varchar('chip', { length: 9 }).unique() }, t => [unique().on(t.a, t.b)])")],
        &["Pet.chip: A pet's chip SHALL be unique and at most 9 characters long.",
          "Pet.a+b: No two pets SHALL have the same a and b."]);
}

#[test]
fn jpa_gorm_and_diesel() {
    states(&[("Pet.java", "import jakarta.validation.constraints.Min;
        @Entity class Pet { @Id Long id; @Version long version; @Column(nullable = false) String name; @Min(0) int age; }")], &[
        "Pet.version: A change to a pet SHALL be refused if its version has changed since \
         it was read.",
        "Pet.age: When validated, a pet's age SHALL be at least 0.",
    ]);
    states(
        &[(
            "a.go",
            "package a\ntype Pet struct {\n ID uint `gorm:\"primaryKey\"`\n OwnerID \
             uint `gorm:\"uniqueIndex:k\"`\n Name string `gorm:\"uniqueIndex:k\"`\n}",
        )],
        &["Pet.OwnerID+Name: No two pets SHALL have the same owner and name."],
    );
    states(
        &[(
            "a.rs",
            "#[derive(Identifiable)]\n#[diesel(primary_key(user_id, pet_id))]\n\
             struct Like { user_id: i32, pet_id: i32 }",
        )],
        &["Like.user_id+pet_id: No two likes SHALL have the same user and pet."],
    );
}

#[test]
fn the_fingerprint_follows_the_limit_and_not_the_place() {
    let rule = |path, sql| blocks(&program(&[(path, sql)])).remove(0).rule.unwrap();
    let first = rule("a.sql", "CREATE TABLE t (n int CHECK (n > 1));");
    assert_eq!(first, rule("b.sql", "\n\ncreate table t (n int, constraint c check ((n > 1)));"));
    let changed = rule("a.sql", "CREATE TABLE t (n int CHECK (n > 2));");
    assert!(first.condition == changed.condition && first.outcome != changed.outcome);
}

#[track_caller]
fn rejects(path: &str, text: &str, expected: &[&str]) {
    let found = checks(&[(path, text)], &Checking::default());
    assert_eq!(found.iter().map(violation).collect::<Vec<_>>(), expected);
}

#[test]
fn a_check_is_told_as_what_breaks_it() {
    rejects(
        "a.ts",
        "import { z } from 'zod';
const subject = z.object({
  title: z.string().min(1).max(80),
  lines: z.array(z.object({ count: z.number().int().positive() })).max(5),
  note: z.string().min(9).or(z.literal('')),
  tags: z.array(z.string().max(5)).optional(),
  address: z.object({ city: z.string(), zip: z.string().length(5).optional() }).optional(),
}).strict();",
        &[
            "the title is missing, empty or longer than 80 characters",
            "the lines are missing or have more than 5 items",
            "a line's count is missing, at most 0 or not a whole number",
            "the note is missing, or is not empty and is shorter than 9 characters",
            "one of the tags is longer than 5 characters",
            "the address is given and its city is missing",
            "the address's zip is not 5 characters long",
            "the input has an unknown field",
        ],
    );
    rejects("a.js", "const Joi = require('joi');
const subject = Joi.object({ name: Joi.string().pattern(/[0-9]/, { invert: true }) }).or('name', 'code');",
        &["the name is empty or matches `[0-9]`", "the input has no valid name or code"]);
}
