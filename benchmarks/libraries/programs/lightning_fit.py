import tempfile

import lightning as L
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset
from torchmetrics import Accuracy


class Classifier(L.LightningModule):
    def __init__(self, width=8):
        super().__init__()
        self.save_hyperparameters()
        self.net = nn.Sequential(nn.Linear(4, width), nn.BatchNorm1d(width), nn.ReLU(), nn.Linear(width, 3))
        self.accuracy = Accuracy("multiclass", num_classes=3)

    def training_step(self, batch):
        loss = nn.functional.cross_entropy(self.net(batch[0]), batch[1])
        self.log("loss", loss)
        return loss

    def validation_step(self, batch):
        self.accuracy(self.net(batch[0]), batch[1])
        self.log("accuracy", self.accuracy)

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.1)


L.seed_everything(0)
data = TensorDataset(torch.randn(32, 4), torch.randint(3, (32,)))
with tempfile.TemporaryDirectory() as folder:
    trainer = L.Trainer(max_epochs=2, default_root_dir=folder)
    trainer.fit(Classifier(), DataLoader(data, 8, shuffle=True), DataLoader(data, 16))
    print({name: value.item() for name, value in trainer.callback_metrics.items()})
    print(Classifier.load_from_checkpoint(trainer.checkpoint_callback.best_model_path).net[0].bias.tolist())
