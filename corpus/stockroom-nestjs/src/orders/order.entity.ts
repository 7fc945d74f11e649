import { Column, Entity, ManyToOne, PrimaryGeneratedColumn } from 'typeorm';
import { Product } from '../products/product.entity';

export enum OrderStatus {
  Pending = 'pending',
  Approved = 'approved',
  Received = 'received',
  Cancelled = 'cancelled',
}

@Entity('purchase_order')
export class Order {
  @PrimaryGeneratedColumn()
  id: number;

  @ManyToOne(() => Product, { eager: true, nullable: false })
  product: Product;

  @Column()
  quantity: number;

  @Column()
  totalCents: number;

  @Column({ type: 'simple-enum', enum: OrderStatus, default: OrderStatus.Pending })
  status: OrderStatus;

  @Column()
  raisedBy: string;

  @Column({ type: 'text', nullable: true })
  note: string | null;
}
