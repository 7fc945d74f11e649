import { Injectable, OnModuleInit } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Role, User } from './auth/user.entity';
import { Order } from './orders/order.entity';
import { Product } from './products/product.entity';

@Injectable()
export class SeedService implements OnModuleInit {
  constructor(private readonly dataSource: DataSource) {}

  async onModuleInit() {
    const users = [
      { id: 'clerk-1', role: Role.Clerk },
      { id: 'buyer-1', role: Role.Buyer },
      { id: 'buyer-2', role: Role.Buyer },
      { id: 'manager-1', role: Role.Manager, approvalLimitCents: 500_000 },
    ];
    const { manager } = this.dataSource;
    await manager.save(
      User,
      users.map((user) => ({ ...user, token: `token-${user.id}` })),
    );
    const [gloves] = await manager.save(Product, [
      { sku: 'GLV-100', name: 'Work gloves', unitCents: 450, onHand: 20 },
      { sku: 'TAP-200', name: 'Packing tape', unitCents: 120, onHand: 0, discontinued: true },
    ]);
    await manager.save(Order, [
      { product: gloves, quantity: 100, totalCents: 45_000, raisedBy: 'buyer-1' },
      { product: gloves, quantity: 2000, totalCents: 900_000, raisedBy: 'buyer-1' },
      { product: gloves, quantity: 10, totalCents: 4500, raisedBy: 'manager-1' },
    ]);
  }
}
