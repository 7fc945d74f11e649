import { ForbiddenException, Injectable, NotFoundException } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { DataSource, Repository } from 'typeorm';
import { Role, User } from '../auth/user.entity';
import { InvalidStateError, PolicyError } from '../common/errors';
import { Product } from '../products/product.entity';
import { ProductsService } from '../products/products.service';
import { Order, OrderStatus } from './order.entity';
import { CreateOrderDto } from './orders.dto';

const OPEN_STATUSES = [OrderStatus.Pending, OrderStatus.Approved];

@Injectable()
export class OrdersService {
  constructor(
    @InjectRepository(Order) private readonly orders: Repository<Order>,
    private readonly productsService: ProductsService,
    private readonly dataSource: DataSource,
  ) {}

  findAll(status?: OrderStatus): Promise<Order[]> {
    return this.orders.find({ where: status ? { status } : {}, order: { id: 'DESC' }, take: 100 });
  }

  async findOne(id: number): Promise<Order> {
    const order = await this.orders.findOneBy({ id });
    if (!order) {
      throw new NotFoundException(`Order ${id} does not exist`);
    }
    return order;
  }

  async raise(dto: CreateOrderDto, user: User): Promise<Order> {
    const product = await this.productsService.findOne(dto.productId);
    if (product.discontinued) {
      throw new PolicyError('A discontinued product cannot be ordered');
    }
    const order = this.orders.create({
      product,
      quantity: dto.quantity,
      totalCents: dto.quantity * product.unitCents,
      status: OrderStatus.Pending,
      raisedBy: user.id,
      note: dto.note,
    });
    return this.orders.save(order);
  }

  async approve(id: number, user: User): Promise<Order> {
    const order = await this.findOne(id);
    if (order.raisedBy === user.id) {
      throw new ForbiddenException('Nobody approves their own order');
    }
    if (order.status !== OrderStatus.Pending) {
      throw new InvalidStateError('Only a pending order can be approved');
    }
    if (order.totalCents > user.approvalLimitCents) {
      throw new PolicyError('The order is above your approval limit');
    }
    order.status = OrderStatus.Approved;
    return this.orders.save(order);
  }

  async receive(id: number): Promise<Order> {
    const order = await this.findOne(id);
    if (order.status !== OrderStatus.Approved) {
      throw new InvalidStateError('Only an approved order can be received');
    }
    order.status = OrderStatus.Received;
    await this.dataSource.transaction(async (manager) => {
      await manager.save(order);
      await manager.increment(Product, { id: order.product.id }, 'onHand', order.quantity);
    });
    return order;
  }

  async cancel(id: number, user: User): Promise<void> {
    const order = await this.findOne(id);
    if (user.role !== Role.Manager && order.raisedBy !== user.id) {
      throw new ForbiddenException('Only a manager cancels the order of someone else');
    }
    if (!OPEN_STATUSES.includes(order.status)) {
      throw new InvalidStateError('The order is already closed');
    }
    await this.orders.update(id, { status: OrderStatus.Cancelled });
  }
}
