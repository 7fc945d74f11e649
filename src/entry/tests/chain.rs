//! The order and the details of what stands before a handler.

use super::Project;

#[test]
fn express_middleware_is_seen_through_wrappers_factories_and_bound_members() {
    let project = Project::new(&[(
        "app.js",
        r#"
const express = require("express");
const asyncHandler = require("express-async-handler");
const caught = (fn) => (req, res, next) => Promise.resolve(fn(req, res, next)).catch(next);
const allow = (test) => (req, res, next) => (test(req) ? next() : res.sendStatus(403));
const timed = (handler) => (req, res) => handler(req, res);
const usual = (handler) => timed(caught(handler));
function token(req, res, next) { next(); }
class Door { check(req, res, next) { next(); } }
const door = new Door();
const staff = allow((req) => req.staff);
const app = express();
app.get("/a", asyncHandler(token), caught(door.check.bind(door)), staff, (req, res) => res.end());
app.get("/b", usual((req, res) => res.end()));
"#,
    )]);
    assert_eq!(project.chain("GET /a"), "asyncHandler() token caught() door.check staff");
    assert_eq!(project.chain("GET /b"), "usual? timed() caught()");
    let made_at = project.entry("GET /a").middleware[4].made_at.unwrap();
    assert_eq!(project.program.text(made_at), "allow((req) => req.staff)");
}

#[test]
fn go_adapters_are_wrappers() {
    let project = Project::new(&[(
        "main.go",
        r#"
package main
import "net/http"
type fallible func(http.ResponseWriter, *http.Request) error
func (f fallible) ServeHTTP(w http.ResponseWriter, r *http.Request) { f(w, r) }
type endpoint struct { serve func(http.ResponseWriter, *http.Request) error }
func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) { e.serve(w, r) }
func logged(next http.Handler) http.Handler {
    return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
func use(h http.Handler, all ...func(http.Handler) http.Handler) http.Handler {
    for _, one := range all { h = one(h) }
    return h
}
func list(w http.ResponseWriter, r *http.Request) error { return nil }
func main() {
    mux := http.NewServeMux()
    mux.Handle("GET /a", logged(fallible(list)))
    mux.Handle("GET /b", endpoint{list})
    mux.Handle("GET /c", use(fallible(list), logged))
}
"#,
    )]);
    assert_eq!(project.chain("GET /a"), "logged() fallible()");
    assert_eq!(project.chain("GET /b"), "endpoint()");
    assert_eq!(project.chain("GET /c"), "use? logged() fallible()");
    assert_eq!(project.entry("GET /b").handler_name, "list");
    let inner = project.entry("GET /a").middleware[0].inner.unwrap();
    assert_eq!(project.program.text(inner), "fallible(list)");
}

#[test]
fn flask_hooks_come_before_decorators() {
    let project = Project::new(&[(
        "app.py",
        r#"
from flask import Blueprint, Flask
from flask_login import login_required
app = Flask(__name__)
shop = Blueprint("shop", __name__)
other = Blueprint("other", __name__)
def counted(view):
    @login_required
    def wrapper(*args): return view(*args)
    return wrapper
def noted(view): return view
def usual(view): return noted(counted(view))
def opened(): ...
shop.before_request(opened)
@other.before_app_request
def everywhere(): ...
@other.before_request
def elsewhere(): ...
@shop.url_value_preprocessor
def language(endpoint, values): ...
@shop.get("/a")
@noted
@usual
def a(): ...
app.register_blueprint(shop)
app.register_blueprint(other)
"#,
    )]);
    assert_eq!(
        project.chain("GET /a"),
        "shop.url_value_preprocessor other.before_app_request opened noted? usual? \
         login_required() counted()"
    );
}

#[test]
fn django_settings_surround_a_view() {
    let project = Project::new(&[
        (
            "manage.py",
            r#"import os
os.environ["DJANGO_SETTINGS_MODULE"] = "live"
"#,
        ),
        (
            "base.py",
            r#"ROOT_URLCONF = "urls"
MIDDLEWARE = ["django.middleware.common.CommonMiddleware", "urls.Tenant"]
REST_FRAMEWORK = {"EXCEPTION_HANDLER": "urls.explain"}
"#,
        ),
        (
            "live.py",
            r#"from base import *
MIDDLEWARE += ["urls.timing"]
"#,
        ),
        (
            "urls.py",
            r#"
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from rest_framework.viewsets import ModelViewSet
class Tenant:
    def __call__(self, request): ...
def timing(get_response):
    def run(request): return get_response(request)
    return run
def explain(error, context): ...
def lost(request, exception): ...
@csrf_exempt
@require_POST
def a(request): ...
class Jars(ModelViewSet): ...
handler404 = "urls.lost"
urlpatterns = [path("a", a), path("b", Jars.as_view({"patch": "partial_update"}))]
"#,
        ),
    ]);
    assert_eq!(project.chain("POST /a"), "Tenant timing() csrf_exempt() require_POST()");
    assert_eq!(project.catchers("POST /a"), "lost:404");
    assert_eq!(project.catchers("PATCH /b"), "explain lost:404");
    let view = project.entry("PATCH /b").view.as_ref().unwrap();
    assert_eq!(view.action, "partial_update");
    assert!(project.program.text(view.made_at.unwrap()).starts_with("Jars.as_view"));
}

#[test]
fn fastify_hooks_run_by_stage() {
    let project = Project::new(&[(
        "app.js",
        r#"
const app = require("fastify")();
async function late() {}
async function early() {}
async function middle() {}
app.addHook("preHandler", late);
app.get("/a", { onRequest: early }, async () => 1);
app.addHook("preValidation", middle);
"#,
    )]);
    assert_eq!(project.chain("GET /a"), "early middle late");
    let declared_by = project.entry("GET /a").declared_by.unwrap();
    assert!(project.program.text(declared_by).starts_with("app.get"));
}

#[test]
fn nest_runs_guards_then_interceptors_then_pipes() {
    let project = Project::new(&[
        (
            "main.ts",
            r#"
import { applyDecorators, Controller, Get, Module, Param, ParseIntPipe } from "@nestjs/common";
import { UseFilters, UseGuards, UseInterceptors, ValidationPipe } from "@nestjs/common";
import { APP_FILTER, APP_GUARD, APP_PIPE, BaseExceptionFilter, NestFactory } from "@nestjs/core";
class First { canActivate() {} }
class Second { canActivate() {} }
class Third { canActivate() {} }
class Timer { intercept() {} }
class Wide { catch() {} }
class Narrow { catch() {} }
class Plain extends BaseExceptionFilter {}
const Checked = () => applyDecorators(UseGuards(Third));
@Controller() @UseInterceptors(Timer)
class Kilns {
  @Get(":id") @Checked() @UseFilters(Wide, Narrow)
  one(@Param("id", ParseIntPipe) id: number) {}
}
@Module({ controllers: [Kilns], providers: [
  { provide: APP_PIPE, useFactory: () => new ValidationPipe({ whitelist: true }) },
  { provide: APP_GUARD, useClass: First },
  { provide: APP_FILTER, useClass: Plain },
] })
class Root {}
async function start() { (await NestFactory.create(Root)).useGlobalGuards(new Second()); }
start();
"#,
        ),
        (
            "side/main.ts",
            r#"
import { Module } from "@nestjs/common";
import { APP_GUARD, NestFactory } from "@nestjs/core";
class Stranger { canActivate() {} }
@Module({ providers: [{ provide: APP_GUARD, useClass: Stranger }] })
class Side {}
NestFactory.create(Side);
"#,
        ),
    ]);
    assert_eq!(project.chain("GET /{id}"), "First Second Third Timer ValidationPipe ParseIntPipe");
    assert_eq!(project.catchers("GET /{id}"), "Narrow Wide");
    let entry = project.entry("GET /{id}");
    assert_eq!(entry.middleware[5].parameter, Some(0));
    assert_eq!(project.program[entry.advice[2]].name, "Plain");
}

#[test]
fn next_middleware_keeps_to_its_matcher() {
    let project = Project::new(&[
        ("package.json", r#"{"dependencies": {"next": "15"}}"#),
        (
            "middleware.ts",
            r#"
export function middleware(request) {}
export const config = { matcher: ["/((?!api|.*\\.png).*)", "/api/staff/:path*"] };
"#,
        ),
        ("app/feed/route.ts", r#"export function GET() {}"#),
        ("app/api/open/route.ts", r#"export function GET() {}"#),
        ("app/api/staff/[id]/route.ts", r#"export function GET() {}"#),
    ]);
    assert_eq!(project.chain("GET /feed"), "middleware");
    assert_eq!(project.chain("GET /api/open"), "");
    assert_eq!(project.chain("GET /api/staff/{id}"), "middleware");
}

#[test]
fn servlet_filters_apply_where_they_are_registered() {
    let project = Project::new(&[(
        "App.java",
        r#"
import org.springframework.web.bind.annotation.*;
import org.springframework.web.filter.OncePerRequestFilter;
@Component class Trace extends OncePerRequestFilter { void doFilterInternal() {} }
class Token extends OncePerRequestFilter { void doFilterInternal() {} }
class Quota implements jakarta.servlet.Filter { public void doFilter() {} }
class Unused extends OncePerRequestFilter { void doFilterInternal() {} }
class Setup {
  void secure(HttpSecurity http) { http.addFilterBefore(new Token(), Other.class); }
  Object quota() {
    var bean = new FilterRegistrationBean<>(new Quota());
    bean.addUrlPatterns("/api/*");
    return bean;
  }
}
@RestController class Pages {
  @GetMapping("/api/a/b") void a() {}
  @GetMapping("/c") void c() {}
}
"#,
    )]);
    assert_eq!(project.chain("GET /api/a/b"), "Token Quota Trace");
    assert_eq!(project.chain("GET /c"), "Token Trace");
}

#[test]
fn a_unary_call_gets_the_unary_interceptors() {
    let project = Project::new(&[(
        "main.go",
        r#"
package main
import ("context"; "example.com/pb"; "google.golang.org/grpc")
type Mill struct{ pb.UnimplementedMillServer }
func (m *Mill) Grind(ctx context.Context, sack *pb.Sack) error { return nil }
func first(ctx context.Context) {}
func second(ctx context.Context) {}
func streamed(ctx context.Context) {}
func main() { grpc.NewServer(grpc.ChainUnaryInterceptor(first, second), grpc.StreamInterceptor(streamed)) }
"#,
    )]);
    assert_eq!(project.chain("rpc Mill.Grind"), "first second");
}

#[test]
fn an_extractor_from_a_macro_is_in_the_chain_without_code() {
    let project = Project::new(&[(
        "src/main.rs",
        r#"
use axum::{routing::get, Router};
macro_rules! rank {
    ($name:ident) => { pub struct $name; impl FromRequestParts<()> for $name {} };
}
rank!(Captain);
async fn log(_: Captain) {}
fn main() { Router::new().route("/log", get(log)); }
"#,
    )]);
    assert_eq!(project.chain("GET /log"), "Captain?");
}
