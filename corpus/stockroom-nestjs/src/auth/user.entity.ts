import { Column, Entity, PrimaryColumn } from 'typeorm';

export enum Role {
  Clerk = 'clerk',
  Buyer = 'buyer',
  Manager = 'manager',
}

@Entity()
export class User {
  @PrimaryColumn()
  id: string;

  @Column({ type: 'simple-enum', enum: Role })
  role: Role;

  @Column({ default: 0 })
  approvalLimitCents: number;

  @Column({ unique: true, select: false })
  token: string;
}
