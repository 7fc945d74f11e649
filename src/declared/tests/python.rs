//! Checks on input in Python.

use super::*;

const MODELS: &str = "from django import forms
from django.db import models
from django.views.generic import CreateView
from rest_framework import serializers
def is_tidy(value): pass
class Desk(models.Model):
    label = models.CharField(max_length=8, unique=True, validators=[is_tidy])
    seats = models.PositiveIntegerField(default=1)
    kind = models.CharField(max_length=1, choices=[('a', 'A')], blank=True)
    room = models.ForeignKey('Room', on_delete=models.CASCADE)
    is_open = models.BooleanField()
    made = models.DateField(auto_now_add=True)
    code = models.CharField(max_length=2, editable=False)
    class Meta:
        unique_together = ('room', 'seats')
";

fn with_models(text: &str) -> String {
    format!("{MODELS}{text}")
}

/// Each as `name(field, …)`.
fn hooks(text: &str) -> String {
    let program = &program(&[("a.py", text)]);
    let shown = |it: Validator| format!("{}({})", program[it.function].name, it.fields.join(", "));
    validators_of_type(program, subject(program))
        .into_iter()
        .map(shown)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_model_form_requires_what_may_not_be_blank() {
    let text = with_models(
        "class Subject(forms.ModelForm):
    terms = forms.BooleanField()
    site = forms.URLField(required=False)
    class Meta:
        model = Desk
        fields = '__all__'
",
    );
    demands(
        "a.py",
        &text,
        "
        label: required, not-blank, unique, chars<=8
        seats: required, value>=0
        kind: unless-empty, one-of a
        room: required, unique-with seats, exists
        terms: is asserttrue
        site: unless-empty, is url",
    );
}

#[test]
fn a_generic_view_makes_its_own_form() {
    let text = with_models("class Subject(CreateView):\n    model = Desk\n    fields = ['room']\n");
    demands("a.py", &text, "room: required, exists");
    let program = &program(&[("a.py", &text)]);
    assert_eq!(program[model_of(program, subject(program)).unwrap()].name, "Desk");
}

#[test]
fn djangos_user_is_known_unless_the_settings_name_another() {
    let form = "from django.contrib.auth import forms, get_user_model
class Subject(forms.UserCreationForm):
    class Meta:
        model = get_user_model()
        fields = ['email']
";
    let passwords = "password1: required\npassword2: required, same-as password1";
    demands("a.py", form, &format!("email: unless-empty, is email, chars<=254\n{passwords}"));
    let model = "from django.db import models\nclass Member(models.Model):\n    email = \
         models.EmailField()\n";
    let files = [
        ("a.py", form),
        ("club/models.py", model),
        ("settings.py", "AUTH_USER_MODEL = 'club.Member'\n"),
    ];
    demands_when(
        &Checking::default(),
        &files,
        &format!("email: required, not-blank, is email\n{passwords}"),
    );
}

#[test]
fn only_the_tightest_bound_counts() {
    demands(
        "a.py",
        "from django import forms
from django.core.validators import MinValueValidator
class Subject(forms.Form):
    a = forms.IntegerField(min_value=0, validators=[MinValueValidator(2)], required=False)
    b = forms.CharField(min_length=4, max_length=4)
",
        "a: value>=2\nb: required, not-blank, chars=4",
    );
}

#[test]
fn what_a_constructor_changes_is_left_out() {
    demands(
        "a.py",
        "from django import forms
class Subject(forms.Form):
    a = forms.CharField(max_length=1)
    b = forms.CharField(max_length=2)
    c = forms.ChoiceField(choices=[(1, 'x')])
    d = forms.CharField()
    def __init__(self):
        self.fields['a'].required = False
        del self.fields['b']
        self.fields['c'].choices = load()
        self.fields['d'].widget.attrs['size'] = 3
",
        "
        a: chars<=1
        c: required
        d: required, not-blank",
    );
}

#[test]
fn a_model_serializer_follows_its_options() {
    let text = with_models(
        "class Line(serializers.Serializer):
    count = serializers.IntegerField(min_value=1)
class Base(serializers.ModelSerializer):
    unlisted = serializers.CharField()
    class Meta:
        model = Desk
        fields = ['label', 'seats']
        read_only_fields = ('room',)
        extra_kwargs = {'label': {'required': False, 'max_length': 5}}
class Subject(Base):
    lines = Line(many=True, allow_empty=False)
    tags = serializers.ListField(child=serializers.CharField(max_length=3), default=list)
    note = serializers.CharField(allow_blank=True, allow_null=True)
    total = serializers.IntegerField(read_only=True)
    class Meta(Base.Meta):
        fields = Base.Meta.fields + ['room', 'lines', 'tags', 'note', 'total']
",
    );
    let always = "label: not-blank, unique, chars<=5\nseats: value>=0";
    demands(
        "a.py",
        &text,
        &format!(
            "{always}
        lines: required, not-empty
        lines[].count: required, value>=1
        tags[]: not-blank, chars<=3
        note: required"
        ),
    );
    demands_when(
        &Checking { partial: true, ..Checking::default() },
        &[("a.py", &text)],
        &format!(
            "{always}
        lines: not-empty
        lines[].count: value>=1
        tags[]: not-blank, chars<=3"
        ),
    );
}

#[test]
fn hooks_are_those_that_the_library_calls() {
    let text = with_models(
        "class Base(forms.ModelForm):
    def clean(self): pass
    def clean_seats(self): pass
class Subject(Base):
    class Meta:
        model = Desk
        fields = ['label', 'seats']
    def clean(self): pass
    def clean_up(self): pass
    def validate_label(self): pass
",
    );
    assert_eq!(hooks(&text), "is_tidy(label) clean_seats(seats) clean()");
    assert_eq!(
        hooks(
            "from pydantic import BaseModel, field_validator, model_validator
class Subject(BaseModel):
    a: int
    b: int
    @model_validator(mode='after')
    def whole(self): pass
    @field_validator('a', 'b')
    def each(cls, value): pass
"
        ),
        "each(a, b) whole()"
    );
}

#[test]
fn wtforms() {
    demands("a.py", "from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, SelectField, StringField, SubmitField, validators as v
word = v.regexp('^a')
class Base(FlaskForm):
    name = StringField('Name', validators=[v.DataRequired(), v.Length(max=20), word])
    gone = StringField(validators=[v.DataRequired()])
class Subject(Base):
    gone = None
    site = StringField('Site', [v.Optional(), v.URL()])
    again = StringField(validators=[v.InputRequired(), v.EqualTo('name'), v.NoneOf(['x'])])
    age = IntegerField(validators=[v.NumberRange(min=18)])
    size = SelectField(choices=[('s', 'Small'), ('l', 'Large')])
    terms = BooleanField(validators=[v.DataRequired()])
    submit = SubmitField()
", "
        name: required, not-blank, chars<=20, matches ^a
        site: unless-empty, is url
        again: required, none-of x, same-as name
        age: value>=18
        size: one-of l|s
        terms: is asserttrue");
}

#[test]
fn marshmallow() {
    demands(
        "a.py",
        "from marshmallow import Schema, fields, validate
class Place(Schema):
    city = fields.Str(required=True)
class Subject(Schema):
    id = fields.Int(dump_only=True, required=True)
    age = fields.Int(required=True, validate=validate.Range(min=0, min_inclusive=False))
    mail = fields.Email(data_key='eMail')
    home = fields.Nested(Place)
    past = fields.List(fields.Nested(lambda: Place()))
",
        "
        age: required, value>0
        eMail: is email
        home?.city: required
        past[].city: required",
    );
    demands(
        "a.py",
        "from flask_marshmallow import Marshmallow
ma = Marshmallow()
class Pet(db.Model):
    name = db.Column(db.String(9), nullable=False)
class Subject(ma.SQLAlchemyAutoSchema):
    site = ma.URL(required=True)
    class Meta:
        model = Pet
",
        "name: required, chars<=9\nsite: required, is url",
    );
}

#[test]
fn pydantic_fields_and_fastapi_parameters() {
    demands(
        "a.py",
        "from pydantic import BaseModel, ConfigDict, EmailStr, Field as F, constr, field_validator
Days = Annotated[int, F(gt=0)]
class Base(BaseModel):
    model_config = ConfigDict(extra='forbid')
    email: EmailStr
    note: str | None = F(None, max_length=5, alias='remark')
class Subject(Base):
    length: Days = 1
    codes: list[constr(min_length=3)] = []
    kind: Literal['a', 'b'] = 'a'
    free: int = F(0, maximum=3)
    clamped: int = F(le=3)
    @field_validator('clamped', mode='before')
    def clamp(cls, value): return min(value, 3)
",
        "
        email: required, is email
        remark: chars<=5
        length: value>0
        codes[]: chars>=3
        kind: one-of a|b
        clamped: required
        : closed",
    );
    demands(
        "a.py",
        "from fastapi import Query\ndef subject(q: str, limit: int = Query(10, le=100)): pass\n",
        "limit: value<=100",
    );
}

#[test]
fn a_nullable_field_is_required_from_pydantic_2() {
    let text = "from pydantic import BaseModel\nclass Subject(BaseModel):\n    a: int | None\n    \
         b: int | None = ...\n";
    let under = |requirement: &str, expected: &str| {
        demands_when(
            &Checking::default(),
            &[("a.py", text), ("requirements.txt", requirement)],
            expected,
        )
    };
    under("pydantic==1.10.2\n", "b: required");
    under("pydantic>=2.7\n", "a: required\nb: required");
    under("flask\n", "a: required\nb: required");
}

#[test]
fn a_look_alike_declares_nothing() {
    demands("a.py", "class Subject:\n    a: int\n", "");
    demands("a.py", "from uuid import UUID\ndef subject(request, code: UUID): pass\n", "");
    demands(
        "a.py",
        "from sqlmodel import SQLModel\nclass Subject(SQLModel, table=True):\n    a: int\n",
        "",
    );
}
