import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { InvalidStateError } from '../common/errors';
import { Product } from './product.entity';
import { CreateProductDto, UpdateProductDto } from './products.dto';

@Injectable()
export class ProductsService {
  constructor(@InjectRepository(Product) private readonly products: Repository<Product>) {}

  findAll(): Promise<Product[]> {
    return this.products.find({ where: { discontinued: false }, order: { sku: 'ASC' } });
  }

  async findOne(id: number): Promise<Product> {
    const product = await this.products.findOneBy({ id });
    if (!product) {
      throw new NotFoundException(`Product ${id} does not exist`);
    }
    return product;
  }

  async create(dto: CreateProductDto): Promise<Product> {
    if (await this.products.existsBy({ sku: dto.sku })) {
      throw new ConflictException(`The SKU ${dto.sku} is taken`);
    }
    return this.products.save(this.products.create(dto));
  }

  async update(id: number, dto: UpdateProductDto): Promise<Product> {
    const product = await this.findOne(id);
    return this.products.save(this.products.merge(product, dto));
  }

  async withdraw(id: number, quantity: number): Promise<Product> {
    const product = await this.findOne(id);
    if (quantity > product.onHand) {
      throw new InvalidStateError(`Only ${product.onHand} are in stock`);
    }
    product.onHand -= quantity;
    return this.products.save(product);
  }

  async discontinue(id: number): Promise<void> {
    const product = await this.findOne(id);
    if (product.onHand > 0) {
      throw new InvalidStateError('A product that is in stock cannot be discontinued');
    }
    await this.products.update(id, { discontinued: true });
  }
}
