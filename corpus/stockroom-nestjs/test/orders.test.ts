import assert from 'node:assert/strict';
import { afterEach, beforeEach, test } from 'node:test';
import { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { AppModule } from '../src/app.module';
import { Role, User } from '../src/auth/user.entity';
import { InvalidStateError, PolicyError } from '../src/common/errors';
import { OrdersService } from '../src/orders/orders.service';
import { ProductsService } from '../src/products/products.service';

const manager: User = { id: 'manager-1', role: Role.Manager, approvalLimitCents: 500_000, token: '' };
let app: INestApplicationContext;
let orders: OrdersService;

beforeEach(async () => {
  app = await NestFactory.createApplicationContext(AppModule, { logger: false });
  orders = app.get(OrdersService);
});

afterEach(() => app.close());

test('receiving an order adds its quantity to the stock', async () => {
  await orders.approve(1, manager);
  await orders.receive(1);
  assert.equal((await app.get(ProductsService).findOne(1)).onHand, 120);
});

test('an order above the approval limit is refused', async () => {
  await assert.rejects(orders.approve(2, manager), PolicyError);
});

test('a pending order cannot be received', async () => {
  await assert.rejects(orders.receive(1), InvalidStateError);
});
