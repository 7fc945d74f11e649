//! Tells the systems around a program from the libraries that its files import.

use crate::ir::Import;
use crate::link::{File, Program};
use crate::load::Role;
use std::collections::BTreeSet;

/// What a library talks to, and the starts of its module paths.
const LIBRARIES: &[(&str, &str)] = &[
    (
        "database",
        "typeorm @nestjs/typeorm sequelize knex kysely drizzle-orm @prisma/client \
         @mikro-orm pg postgres mysql mysql2 sqlite3 better-sqlite3 sqlalchemy sqlmodel \
         flask_sqlalchemy django.db peewee tortoise psycopg psycopg2 asyncpg pymysql \
         database/sql gorm.io entgo.io github.com/jinzhu/gorm github.com/jmoiron/sqlx \
         github.com/jackc/pgx github.com/lib/pq github.com/uptrace/bun github.com/go-gorp \
         xorm.io go.etcd.io/bbolt java.sql javax.persistence jakarta.persistence javax.jdo \
         org.hibernate org.jooq org.jdbi org.mybatis org.apache.ibatis com.baomidou \
         org.springframework.jdbc org.springframework.data.jpa \
         org.springframework.data.repository sqlx diesel diesel_async sea_orm rusqlite \
         tokio_postgres cornucopia_async rocksdb",
    ),
    (
        "mongodb",
        "mongodb mongoose @nestjs/mongoose pymongo motor beanie mongoengine go.mongodb.org \
         com.mongodb org.springframework.data.mongodb",
    ),
    ("firestore", "@google-cloud/firestore google.cloud.firestore cloud.google.com/go/firestore"),
    (
        "dynamodb",
        "@aws-sdk/client-dynamodb com.amazonaws.services.dynamodbv2 \
         software.amazon.awssdk.services.dynamodb aws_sdk_dynamodb",
    ),
    ("cassandra", "cassandra cassandra-driver com.datastax github.com/gocql scylla"),
    ("clickhouse", "@clickhouse/client clickhouse clickhouse_driver github.com/ClickHouse"),
    (
        "redis",
        "redis ioredis aioredis github.com/redis github.com/go-redis \
         github.com/gomodule/redigo io.lettuce org.redisson org.springframework.data.redis",
    ),
    (
        "cache",
        "memcached pymemcache django.core.cache flask_caching cache-manager \
         org.springframework.cache",
    ),
    (
        "elasticsearch",
        "@elastic/elasticsearch elasticsearch opensearchpy \
         github.com/elastic/go-elasticsearch org.elasticsearch co.elastic.clients \
         org.opensearch org.springframework.data.elasticsearch",
    ),
    (
        "kafka",
        "kafka kafkajs aiokafka confluent_kafka rdkafka org.apache.kafka \
         org.springframework.kafka github.com/IBM/sarama github.com/Shopify/sarama \
         github.com/segmentio/kafka-go",
    ),
    (
        "rabbitmq",
        "amqplib pika aio_pika lapin com.rabbitmq org.springframework.amqp \
         github.com/rabbitmq github.com/streadway/amqp",
    ),
    (
        "message queue",
        "bull bullmq @nestjs/bull @nestjs/bullmq celery rq dramatiq nats async_nats \
         github.com/nats-io github.com/hibiken/asynq javax.jms jakarta.jms io.eventuate.tram \
         @google-cloud/pubsub cloud.google.com/go/pubsub @aws-sdk/client-sqs aws_sdk_sqs",
    ),
    (
        "object storage",
        "minio io.minio github.com/minio @aws-sdk/client-s3 aws_sdk_s3 object_store \
         com.amazonaws.services.s3 software.amazon.awssdk.services.s3 \
         github.com/aws/aws-sdk-go-v2/service/s3 com.aliyun.oss @google-cloud/storage \
         cloud.google.com/go/storage",
    ),
    (
        "mail",
        "nodemailer @sendgrid/mail sendgrid resend postmark smtplib aiosmtplib emails \
         flask_mail fastapi_mail django.core.mail net/smtp gopkg.in/gomail.v2 javax.mail \
         jakarta.mail org.springframework.mail lettre",
    ),
    ("ldap", "ldap ldap3 ldapjs github.com/go-ldap javax.naming.ldap"),
    ("stripe", "stripe com.stripe github.com/stripe"),
    ("paypal", "@paypal braintree com.paypal"),
    ("twilio", "twilio com.twilio github.com/twilio"),
    ("firebase", "firebase-admin firebase_admin firebase.google.com com.google.firebase"),
    (
        "outside HTTP APIs",
        "axios got node-fetch undici ky @nestjs/axios requests httpx pycurl urllib.request \
         reqwest ureq okhttp3 retrofit2 java.net.http org.apache.http.client org.apache.hc \
         org.springframework.web.client org.springframework.web.reactive.function.client \
         org.springframework.cloud.openfeign github.com/go-resty",
    ),
];

/// Services that a compose file runs, by a word in the name of their image.
const IMAGES: [(&str, &str); 9] = [
    ("postgres", "database"),
    ("mysql", "database"),
    ("mariadb", "database"),
    ("mongo", "mongodb"),
    ("redis", "redis"),
    ("elasticsearch", "elasticsearch"),
    ("kafka", "kafka"),
    ("rabbitmq", "rabbitmq"),
    ("minio", "object storage"),
];

pub const STORES: [&str; 6] =
    ["database", "mongodb", "firestore", "dynamodb", "cassandra", "elasticsearch"];

pub fn of_import(import: &Import) -> Option<&'static str> {
    static SYSTEMS: std::sync::LazyLock<rustc_hash::FxHashMap<&str, &str>> =
        std::sync::LazyLock::new(|| {
            LIBRARIES
                .iter()
                .flat_map(|(system, roots)| {
                    roots.split_whitespace().map(move |root| (root, *system))
                })
                .collect()
        });
    let module = import.module.as_str();
    let ends = module.match_indices(['.', '/', ':']).map(|(end, _)| end).chain([module.len()]);
    ends.rev().find_map(|end| SYSTEMS.get(&module[..end]).copied())
}

pub fn of_file(file: &File) -> impl Iterator<Item = &'static str> {
    file.facts
        .imports
        .iter()
        .filter(|import| !file.facts[import.scope].flags.is_test)
        .filter_map(of_import)
}

pub fn of_project(program: &Program) -> Vec<String> {
    let sources = program.files.iter().filter(|file| file.source.role != Role::Test);
    let mut systems: BTreeSet<&str> = sources.flat_map(of_file).collect();
    for document in program.documents.iter().filter(|document| document.path.contains("compose")) {
        let images = document.text.lines().filter_map(|line| line.trim().strip_prefix("image:"));
        systems.extend(images.flat_map(|image| {
            IMAGES.iter().filter(|(word, _)| image.contains(word)).map(|(_, system)| *system)
        }));
    }
    if program.documents.iter().any(|document| document.path.ends_with(".prisma")) {
        systems.insert("database");
    }
    systems.into_iter().map(str::to_owned).collect()
}
