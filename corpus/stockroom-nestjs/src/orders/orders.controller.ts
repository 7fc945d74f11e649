import { Body, Controller, Get, HttpCode, HttpStatus, Param, ParseIntPipe, Post, Query } from '@nestjs/common';
import { CurrentUser, Roles } from '../auth/decorators';
import { Role, User } from '../auth/user.entity';
import { CreateOrderDto, ListOrdersQuery } from './orders.dto';
import { OrdersService } from './orders.service';

@Controller('orders')
@Roles(Role.Buyer, Role.Manager)
export class OrdersController {
  constructor(private readonly ordersService: OrdersService) {}

  @Get()
  findAll(@Query() query: ListOrdersQuery) {
    return this.ordersService.findAll(query.status);
  }

  @Post()
  raise(@Body() dto: CreateOrderDto, @CurrentUser() user: User) {
    return this.ordersService.raise(dto, user);
  }

  @Post(':id/approve')
  @Roles(Role.Manager)
  @HttpCode(HttpStatus.OK)
  approve(@Param('id', ParseIntPipe) id: number, @CurrentUser() user: User) {
    return this.ordersService.approve(id, user);
  }

  @Post(':id/receive')
  @Roles(Role.Clerk)
  @HttpCode(HttpStatus.OK)
  receive(@Param('id', ParseIntPipe) id: number) {
    return this.ordersService.receive(id);
  }

  @Post(':id/cancel')
  @HttpCode(HttpStatus.NO_CONTENT)
  async cancel(@Param('id', ParseIntPipe) id: number, @CurrentUser() user: User) {
    await this.ordersService.cancel(id, user);
  }
}
