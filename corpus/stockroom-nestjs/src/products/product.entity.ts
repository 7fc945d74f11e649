import { Column, Entity, PrimaryGeneratedColumn } from 'typeorm';

@Entity()
export class Product {
  @PrimaryGeneratedColumn()
  id: number;

  @Column({ unique: true })
  sku: string;

  @Column()
  name: string;

  @Column()
  unitCents: number;

  @Column({ default: 0 })
  onHand: number;

  @Column({ default: false })
  discontinued: boolean;
}
