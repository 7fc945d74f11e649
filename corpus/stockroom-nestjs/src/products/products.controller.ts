import { Body, Controller, Delete, Get, HttpCode, HttpStatus, Param, ParseIntPipe, Patch, Post } from '@nestjs/common';
import { Roles } from '../auth/decorators';
import { Role } from '../auth/user.entity';
import { CreateProductDto, UpdateProductDto, WithdrawalDto } from './products.dto';
import { ProductsService } from './products.service';

@Controller('products')
export class ProductsController {
  constructor(private readonly productsService: ProductsService) {}

  @Get()
  findAll() {
    return this.productsService.findAll();
  }

  @Get(':id')
  findOne(@Param('id', ParseIntPipe) id: number) {
    return this.productsService.findOne(id);
  }

  @Post()
  @Roles(Role.Buyer, Role.Manager)
  create(@Body() dto: CreateProductDto) {
    return this.productsService.create(dto);
  }

  @Patch(':id')
  @Roles(Role.Buyer, Role.Manager)
  update(@Param('id', ParseIntPipe) id: number, @Body() dto: UpdateProductDto) {
    return this.productsService.update(id, dto);
  }

  @Post(':id/withdraw')
  @Roles(Role.Clerk)
  @HttpCode(HttpStatus.OK)
  withdraw(@Param('id', ParseIntPipe) id: number, @Body() dto: WithdrawalDto) {
    return this.productsService.withdraw(id, dto.quantity);
  }

  @Delete(':id')
  @Roles(Role.Manager)
  @HttpCode(HttpStatus.NO_CONTENT)
  async discontinue(@Param('id', ParseIntPipe) id: number) {
    await this.productsService.discontinue(id);
  }
}
