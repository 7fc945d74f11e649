import { OmitType, PartialType } from '@nestjs/mapped-types';
import { IsInt, IsPositive, IsString, Length, Matches } from 'class-validator';

export class CreateProductDto {
  @Matches(/^[A-Z]{3}-\d{3}$/)
  sku: string;

  @IsString()
  @Length(2, 80)
  name: string;

  @IsInt()
  @IsPositive()
  unitCents: number;
}

export class UpdateProductDto extends PartialType(OmitType(CreateProductDto, ['sku'] as const), {
  skipNullProperties: false,
}) {}

export class WithdrawalDto {
  @IsInt()
  @IsPositive()
  quantity: number;
}
