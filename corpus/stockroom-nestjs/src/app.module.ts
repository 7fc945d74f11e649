import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { AuthModule } from './auth/auth.module';
import { DomainErrorFilter } from './common/domain-error.filter';
import { HealthController } from './health.controller';
import { OrdersModule } from './orders/orders.module';
import { ProductsModule } from './products/products.module';
import { SeedService } from './seed.service';

const location = process.env.DATABASE_PATH;
const file = location ? { location, autoSave: true } : {};

@Module({
  imports: [
    TypeOrmModule.forRoot({ type: 'sqljs', autoLoadEntities: true, synchronize: true, ...file }),
    AuthModule,
    ProductsModule,
    OrdersModule,
  ],
  controllers: [HealthController],
  providers: [SeedService, { provide: APP_FILTER, useClass: DomainErrorFilter }],
})
export class AppModule {}
